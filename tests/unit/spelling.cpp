#include "hal/compiler/translator/spelling.hpp"

#include <doctest/doctest.h>

namespace bifold::detail {
namespace {

TEST_CASE("wide types and literals are narrowed in place") {
  CHECK_EQ(with_portable_spelling("unsigned long long x = 1ULL+0xfLLu;"),
           "unsigned      long x = 1UL +0xfLu ;");
  CHECK_EQ(with_portable_spelling("long double x = 1.L*1e-3l*0x1p4L;"),
           "     double x = 1. *1e-3 *0x1p4 ;");
  CHECK_EQ(with_portable_spelling("# define F(x) x##LL /* 1LL */"),
           "# define F(x) x##L  /* 1LL */");
  CHECK_EQ(with_portable_spelling("9223372036854775808L"), "9223372036854775808LU");
}

TEST_CASE("whatever both compilers read alike keeps its spelling") {
  for (const char* text :
       {"long a; long b;", "f(long, long)", "0xeL + 0xELU + 1.0f", "ALL + ULL + x1LL",
        "\"long long\" // 1ULL", "#include \"1LL\"", "9223372036854775807 + 18446744073709551615UL",
        "LOCAL f32 x[2 * N];", "LOCAL GLOBAL f32* shared;", "GLOBAL f32* LOCAL shared;"}) {
    CHECK_EQ(with_portable_spelling(text), text);
  }
}

}  // namespace
}  // namespace bifold::detail
