#include <algorithm>
#include <map>
#include <set>

#include "rules.hpp"

namespace check {
namespace {

void check_reserved_name(Report& report, const Node& node) {
  if (clang_isDeclaration(node.kind()) == 0 && node.kind() != CXCursor_MacroDefinition) return;
  const std::string name = node.name();
  const std::string prefix = name.substr(0, name.find('_') + 1);
  // The translator's names for the user's declarations have such a prefix too.
  if (is_one_of(prefix, {"bf_", "BF_", "BIFOLD_"}) && report.unit().is_written(node))
    report.add(node, "reserved-name", "names that start with " + prefix + " are Bifold's own");
}

void check_builtin_name(Report& report, const Node& node) {
  const std::string name = taken(clang_getCursorSpelling(node.referenced()));
  if (node.kind() == CXCursor_TypeRef && !name.empty() && name.back() >= '2' &&
      name.back() <= '4' &&
      clang_Location_isInSystemHeader(clang_getCursorLocation(node.referenced())) != 0) {
    report.add(node, portability_rule,
               '\'' + name + "' is a different type on each backend; use the dialect's vectors");
  }
}

// NVRTC has hardly any of Clang's.
void check_clang_builtin(Report& report, const Node& node) {
  const std::string_view word = first_word(report.unit().text_from(node));
  if (clang_isExpression(node.kind()) != 0 && word.starts_with("__builtin_") &&
      !is_one_of(word, {"__builtin_assume", "__builtin_assume_aligned", "__builtin_expect",
                        "__builtin_unreachable"})) {
    report.add(node, error_rule, "there is no '" + std::string{word} + '\'');
  }
}

void check_variadic_macro(Report& report, const Node& node) {
  if (node.kind() != CXCursor_MacroDefinition) return;
  const std::string_view rest = report.unit().text_from(node).substr(node.name().size());
  if (rest.starts_with('(') && rest.find("...") < rest.find(')'))
    report.add(node, error_rule, "OpenCL C 1.2 has no variadic macros");
}

// What is not marked belongs to the host, and NVRTC refuses it even if nothing uses it.
void check_host_definition(Report& report, const Node& node) {
  const CXCursor cursor = node.cursor();
  if (clang_isCursorDefinition(cursor) == 0 || clang_isInvalidDeclaration(cursor) != 0) return;
  const bool is_marked = std::ranges::any_of(node.children(), [](const auto& child) {
    return child->kind() >= CXCursor_CUDAConstantAttr && child->kind() <= CXCursor_CUDASharedAttr;
  });
  if (is_marked) return;
  if (node.kind() == CXCursor_FunctionDecl) {
    report.add(node, error_rule, quoted_name(node) + " is marked neither DEVICE nor KERNEL");
  } else if (node.kind() == CXCursor_VarDecl && node.parent() == nullptr &&
             clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor))) == 0) {
    report.add(node, error_rule,
               quoted_name(node) + " stands outside functions, so it must be const");
  }
}

bool is_arithmetic(const Node& node) {
  const std::string operation = node.operator_name();
  return is_one_of(operation, {"+", "-", "/"}) || node.kind() == CXCursor_ConditionalOperator ||
         (operation == "*" && node.kind() == CXCursor_BinaryOperator);
}

// A call whose precision follows its arguments', unlike a conversion or a function of the user's.
bool is_math_call(const Unit& unit, const Node& node) {
  if (node.kind() != CXCursor_CallExpr) return false;
  const std::string name = node.name();
  if (name.starts_with("bf_math_") || is_one_of(name, {"bf_abs", "bf_clamp", "bf_max", "bf_min"}))
    return true;
  return unit.calls_builtin(node) && !name.starts_with("convert_") && !name.starts_with("as_") &&
         is_floating(clang_getArgType(clang_getCursorType(node.referenced()), 0));
}

// The literals without `f` that alone make an expression of f32 and integers one of f64.
std::vector<const Node*> widening_literals(const Unit& unit, const Node& expression, bool has_f32) {
  std::vector<const Node*> literals;
  std::vector<const Node*> pending{&expression};
  while (!pending.empty()) {
    const Node& node = pending.back()->stripped();
    pending.pop_back();
    if (node.type() != CXType_Double) {
      has_f32 = has_f32 || node.type() == CXType_Float;
    } else if (node.kind() == CXCursor_FloatingLiteral) {
      literals.push_back(&node);
    } else if (is_arithmetic(node)) {
      const std::size_t count = node.children().size();
      pending.push_back(&node.last());
      if (count > 1) pending.push_back(node.children()[count - 2].get());
    } else if (is_math_call(unit, node)) {
      for (std::size_t at = 1; at < node.children().size(); ++at)  // the first is the function
        pending.push_back(node.children()[at].get());
    } else {
      return {};
    }
  }
  return has_f32 ? literals : std::vector<const Node*>{};
}

// Such arithmetic is done in f64 only where the device has it. It is meant if its result stays f64.
void check_literals(Report& report, const Node& node) {
  if (node.type() != CXType_Float) return;
  const bool is_update = node.kind() == CXCursor_CompoundAssignOperator;
  const bool is_conversion = node.kind() == CXCursor_UnexposedExpr && node.is_transparent() &&
                             node.parent()->kind() != CXCursor_CStyleCastExpr;
  if ((!is_update && !is_conversion) || node.last().type() != CXType_Double) return;
  for (const Node* literal : widening_literals(report.unit(), node.last(), is_update)) {
    report.add(*literal, "double-literal",
               "without its f, this literal makes f32 arithmetic f64, on devices that have f64");
  }
}

void check_recursion(Report& report) {
  std::map<std::string, std::vector<const Node*>> calls;  // by the caller's identifier
  const auto identifier = [](CXCursor function) { return taken(clang_getCursorUSR(function)); };
  for (const auto& declaration : report.unit().declarations()) {
    for (const Node* node : declaration->subtree()) {
      if (node->kind() == CXCursor_CallExpr)
        calls[identifier(declaration->cursor())].push_back(node);
    }
  }
  const auto reaches = [&](const std::string& start, const std::string& goal) {
    std::set<std::string> reached{start};
    for (std::vector<std::string> pending{start}; !pending.empty();) {
      const auto found = calls.find(pending.back());
      pending.pop_back();
      if (found == calls.end()) continue;
      for (const Node* call : found->second) {
        const std::string callee = identifier(call->referenced());
        if (reached.insert(callee).second) pending.push_back(callee);
      }
    }
    return reached.contains(goal);
  };
  for (const auto& [caller, made] : calls) {
    const auto first = std::ranges::find_if(made, [&, &goal = caller](const Node* call) {
      return !goal.empty() && reaches(identifier(call->referenced()), goal);
    });
    if (first != made.end())
      report.add(**first, error_rule, "this call of " + quoted_name(**first) + " is recursive");
  }
}

}  // namespace

void check_portability(Report& report) {
  const bool is_opencl = report.unit().compiler() == Compiler::opencl;
  for (const auto& declaration : report.unit().declarations()) {
    for (const Node* node : declaration->subtree()) {
      check_reserved_name(report, *node);
      if (is_opencl) {
        check_builtin_name(report, *node);
        check_literals(report, *node);
        check_variadic_macro(report, *node);
      } else {
        check_clang_builtin(report, *node);
        check_host_definition(report, *node);
      }
    }
  }
  if (is_opencl) check_recursion(report);
}

}  // namespace check
