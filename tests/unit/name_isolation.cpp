#include "hal/fusion/name_isolation.hpp"

#include <doctest/doctest.h>

namespace bifold::detail {
namespace {

TEST_CASE("a text's macros are those that its directives define") {
  CHECK(macros_in("#define A 1\n# define B(x) x\n// #define C\n#if D\n#endif\n") ==
        std::vector<std::string_view>{"A", "B"});
}

TEST_CASE("the library's types and functions get reserved names") {
  CHECK_EQ(reserving_names("typedef struct { u32 member; } Tree; typedef u32 Row[4];\n"
                           "BF_INLINE GLOBAL T* node_at(Tree tree) { return other(tree); }"),
           "#undef Tree\n#define Tree bf_own_Tree\n#undef Row\n#define Row bf_own_Row\n"
           "#undef node_at\n#define node_at bf_own_node_at\n");
}

TEST_CASE("an attribute is not taken for a type's name") {
  CHECK_EQ(reserving_names("typedef struct __attribute__((aligned(N))) { u32 x; } Vector;"),
           "#undef Vector\n#define Vector bf_own_Vector\n");
}

}  // namespace
}  // namespace bifold::detail
