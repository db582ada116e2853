#include "hal/fusion/expression_text.hpp"

#include <bifold/error.hpp>

#include <doctest/doctest.h>

#include <string>
#include <vector>

namespace bifold::detail {
namespace {

std::string calls_for(std::string_view text) { return ExpressionText{text}.with_calls(); }

TEST_CASE("an expression keeps its numbers and operators whole and loses its comments") {
  CHECK_EQ(ExpressionText{"a<<2>=1.5e-3f/* ) */+.5 // ;\n&&0x1p+4"}.plain(),
           "a << 2 >= 1.5e-3f + .5 && 0x1p+4");
}

TEST_CASE("members are neither listed nor renamed") {
  ExpressionText text{"x.x + f(x).y"};
  CHECK(text.names() == std::vector<std::string>{"x", "f", "x"});
  text.rename("x", "z");
  CHECK_EQ(text.plain(), "z . x + f ( z ) . y");
}

TEST_CASE("operators become calls with C's precedence") {
  CHECK_EQ(calls_for("a - b - c * -d"), "bf_minus(bf_minus(a, b), bf_times(c, bf_negative(d)))");
  CHECK_EQ(calls_for("a < b == c ? d : e ? f : g"), "(bf_equal((a < b), c) ? d : (e ? f : g))");
  CHECK_EQ(calls_for("f(a / b, c).re"), "f(bf_over(a, b),c).re");
}

TEST_CASE("a word in parentheses is a cast only if it is a type or a value follows") {
  CHECK_EQ(calls_for("(f32)-a"), "((f32)bf_negative(a))");
  CHECK_EQ(calls_for("(b)-a"), "bf_minus((b), a)");
  CHECK_EQ(calls_for("(Real)a"), "((Real)a)");
  CHECK_EQ(calls_for("(c64)a"), "bf_to_c64(a)");
}

TEST_CASE("a cast to an integer becomes a call of its operand alone") {
  const auto saturated = [](std::string_view text) {
    ExpressionText expression{text};
    expression.saturate_casts();
    return expression.plain();
  };
  CHECK_EQ(saturated("(i32)a * b"), "bf_to_i32 ( a ) * b");
  CHECK_EQ(saturated("(u8)-(f32)(long)f(a, b).x[1] + c"),
           "bf_to_u8 ( - ( f32 ) bf_to_i64 ( f ( a , b ) . x [ 1 ] ) ) + c");
  CHECK_EQ(saturated("(unsigned short)(a * 2) - b"), "bf_to_u16 ( ( a * 2 ) ) - b");
  CHECK_EQ(saturated("(i32)(short)-a"), "bf_to_i32 ( bf_to_i16 ( - a ) )");
  CHECK_EQ(saturated("(i32)(Real)-a"), "( i32 ) ( Real ) - a");
  CHECK_EQ(saturated("sizeof(i32) * (f32)a"), "sizeof ( i32 ) * ( f32 ) a");
}

TEST_CASE("text that is more than one expression is refused") {
  for (const char* text : {"", "// a", "a; b", "a = b", "a++", "a) + (b", "(a", "a[0)", "a /* b",
                           "{a}", "\"a\"", "a\n#define b"}) {
    INFO(text);
    CHECK_THROWS_AS(ExpressionText{text}, InvalidArgument);
  }
  CHECK_THROWS_WITH(calls_for("a +"), doctest::Contains{"ends too early"});
  CHECK_THROWS_WITH(calls_for("a b"), doctest::Contains{"cannot go on with `b`"});
}

}  // namespace
}  // namespace bifold::detail
