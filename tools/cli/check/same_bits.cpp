#include <algorithm>
#include <cmath>

#include "rules.hpp"

namespace check {
namespace {

// IEEE 754 leaves a driver no choice in these.
bool is_exact_function(std::string_view name) {
  return is_one_of(name, {"ceil", "copysign", "fabs", "fdim", "floor", "fma", "frexp", "isfinite",
                          "isinf", "isnan", "ldexp", "modf", "nextafter", "remainder", "rint",
                          "signbit", "sqrt", "trunc"});
}

void check_driver_function(Report& report, const Node& node) {
  if (!report.unit().calls_builtin(node)) return;
  const std::string name = node.name();
  const std::string_view without_f = std::string_view{name}.substr(0, name.size() - 1);
  if (is_exact_function(name) || (name.ends_with('f') && is_exact_function(without_f))) return;

  const CXType function = clang_getCursorType(node.referenced());
  if (clang_getNumArgTypes(function) > 0 && is_floating(clang_getArgType(function, 0))) {
    report.add(
        node, "driver-function",
        quoted_name(node) + " comes from the driver, and is outside the promise of same bits");
  }
}

void check_constant_cast(Report& report, const Node& node) {
  if (node.kind() != CXCursor_CStyleCastExpr ||
      !is_floating(clang_getCursorType(node.last().cursor())))
    return;
  const CXTypeKind to = node.type();
  const bool is_unsigned = to >= CXType_Char_U && to <= CXType_ULong;
  const bool is_signed = to >= CXType_Char_S && to <= CXType_Long;
  const std::optional<double> value = node.last().constant();
  if ((!is_unsigned && !is_signed) || !value) return;

  const auto bits = static_cast<int>(8 * clang_Type_getSizeOf(clang_getCursorType(node.cursor())));
  const double end = std::ldexp(1.0, is_signed ? bits - 1 : bits);
  if (!(std::trunc(*value) >= (is_signed ? -end : 0) && *value < end)) {
    report.add(node, "cast-range",
               "this value does not fit the integer type, so the result differs between devices; "
               "use saturate_i32 or its like");
  }
}

void check_sizeof(Report& report, const Node& node) {
  if (node.kind() != CXCursor_UnaryExpr || node.children().size() != 1) return;
  const Node& operand = node.first().stripped();
  if (operand.kind() == CXCursor_CharacterLiteral ||
      is_one_of(operand.operator_name(), {"<", ">", "<=", ">=", "==", "!=", "&&", "||", "!"})) {
    report.add(node, "c-or-c++", "this has 4 bytes in OpenCL C and 1 in CUDA C++; cast it");
  }
}

// OpenCL C makes such a variable unsigned, and C++ promotes it to `int`. The two agree while no
// value can be negative.
void check_enum_arithmetic(Report& report, const Node& node) {
  const std::string operation = node.operator_name();
  if (node.type() != CXType_UInt || !is_one_of(operation, {"+", "-", "*", "/", "%", "~"})) return;
  const auto is_enum = [](const Node& operand) { return operand.stripped().type() == CXType_Enum; };
  if (!is_enum(node.first()) && !is_enum(node.last())) return;

  const Node& other = (is_enum(node.first()) ? node.last() : node.first()).stripped();
  if (other.type() == CXType_UInt) return;
  const bool keeps_sign = operation != "-" && operation != "~";
  if (keeps_sign && (is_enum(other) || other.constant().value_or(-1) >= 0)) return;
  report.add(node, "c-or-c++",
             "arithmetic on a variable of an enum type is unsigned in OpenCL C and signed in CUDA "
             "C++; cast the variable");
}

}  // namespace

void check_same_bits(Report& report) {
  for (const auto& declaration : report.unit().declarations()) {
    for (const Node* node : declaration->subtree()) {
      check_driver_function(report, *node);
      check_constant_cast(report, *node);
      check_sizeof(report, *node);
      check_enum_arithmetic(report, *node);
    }
    check_atomics(report, *declaration);
  }
}

}  // namespace check
