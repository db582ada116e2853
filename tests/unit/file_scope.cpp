#include "hal/compiler/translator/file_scope.hpp"

#include <doctest/doctest.h>

#include <string>

#include "hal/compiler/translator/builtin_names.hpp"

namespace bifold::detail {
namespace {

std::string declared_in(std::string_view text) {
  std::string names;
  const std::vector<Token> tokens = tokenize(text);
  const FileScope scope = read_file_scope(tokens, false);
  for (const Token* token : scope.names) {
    if (is_builtin_name(token->text)) names.append(token->text).append(";");
  }
  return names;
}

std::size_t constants_in(std::string_view text, bool may_be_within_a_function = false) {
  const std::vector<Token> tokens = tokenize(text);
  return read_file_scope(tokens, may_be_within_a_function).constants.size();
}

TEST_CASE("functions and types and enumerators outside any function are declarations") {
  CHECK_EQ(declared_in("DEVICE GLOBAL T* step(f32 x) { return sign(x); } DEVICE f32 own(f32 mix);"),
           "step;");
  CHECK_EQ(declared_in("typedef struct dim3 { u32 length; } float2, half4[2];"),
           "dim3;float2;half4;");
  CHECK_EQ(declared_in("INLINE f32 round(f32 x) { return sin(x); }"), "round;");
  CHECK_EQ(declared_in("typedef enum { any = sizeof(uint), all } Mode;"), "any;all;");
}

TEST_CASE("a use of a built-in is no declaration") {
  for (const char* text :
       {"DEVICE float4 f(uint n) { typedef u32 step; enum { mix }; return exp(n); }",
        "typedef float4 V;", "x = sin(y);", "DEVICE f32 f(f32 x) { return x; } exp(x);",
        "DEVICE __attribute__((overloadable)) Dual sin(Dual x);", "DEVICE f32 sqrt(f32 x);"}) {
    CHECK_EQ(declared_in(text), "");
  }
}

TEST_CASE("a definition of constants is found once, with each of its names") {
  const char* text = "static const f32 y0 = 1, step[sizeof(uint)] = {y0, exp(y0)}, norm = y0;";
  CHECK_EQ(constants_in(text), 1);
  CHECK_EQ(declared_in(text), "y0;step;norm;");
  CHECK_EQ(constants_in("DEVICE void f(void) {} u8 const a[] = {1}; const T b = {{1}, {2}};"), 2);
}

TEST_CASE("a local variable is no constant, even where the function's braces are out of sight") {
  for (const char* text : {"DEVICE f32 f(const f32 x) { const f32 y = x; return y; }",
                           "BODY(const f32 y = x;)", "typedef const f32 T; enum { a = 1 };",
                           "DEVICE void f(void) { FOR_EACH(i) g(i); } const f32 y = x; }",
                           "__constant const f32 placed = 1;"}) {
    CHECK_EQ(constants_in(text), 0);
  }
  CHECK_EQ(constants_in("const f32 y = x;", true), 0);
  CHECK_EQ(
      constants_in("const T a = 1; KERNEL void f() { FOR(i) } const T b = 1; } const T c = 1;"), 2);
}

TEST_CASE("a brace on each side of a condition counts once") {
  CHECK_EQ(declared_in("#if A\nDEVICE void f(u32 x) {\n#else\nDEVICE void f(u64 x) {\n#endif\n}\n"
                       "DEVICE f32 dot(f32 x);"),
           "dot;");
}

}  // namespace
}  // namespace bifold::detail
