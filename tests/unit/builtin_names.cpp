#include "hal/compiler/builtin_names.hpp"

#include <doctest/doctest.h>

#include <string>

namespace bifold::detail {
namespace {

std::string declared_in(std::string_view text) {
  std::string names;
  const std::vector<Token> tokens = tokenize(text);
  for (const Token* token : declared_builtin_names(tokens)) names.append(token->text).append(";");
  return names;
}

TEST_CASE("functions and types and enumerators outside any function are declarations") {
  CHECK_EQ(declared_in("DEVICE GLOBAL T* step(f32 x) { return sign(x); } DEVICE f32 own(f32 mix);"),
           "step;");
  CHECK_EQ(declared_in("typedef struct dim3 { u32 length; } float2, half4[2];"),
           "dim3;float2;half4;");
  CHECK_EQ(declared_in("typedef enum { any = sizeof(uint), all } Mode;"), "any;all;");
}

TEST_CASE("a use of a built-in is no declaration") {
  for (const char* text :
       {"DEVICE float4 f(uint n) { typedef u32 step; enum { mix }; return exp(n); }",
        "typedef float4 V;", "x = sin(y); return cos(x);",
        "DEVICE f32 f(f32 x) { return x; } exp(x);",
        "DEVICE __attribute__((overloadable)) Dual sin(Dual x);", "DEVICE f32 sqrt(f32 x);"}) {
    CHECK_EQ(declared_in(text), "");
  }
}

TEST_CASE("a brace on each side of a condition counts once") {
  CHECK_EQ(declared_in("#if A\nDEVICE void f(u32 x) {\n#else\nDEVICE void f(u64 x) {\n#endif\n}\n"
                       "DEVICE f32 dot(f32 x);"),
           "dot;");
}

}  // namespace
}  // namespace bifold::detail
