#include <algorithm>
#include <map>
#include <utility>

#include "rules.hpp"

namespace check {
namespace {

/// "add" for a call of the dialect's `atomic_add`, and so on; empty for any other node.
std::string atomic_operation(const Node& node) {
  if (node.kind() != CXCursor_CallExpr) return {};
  const std::string name = bifold::detail::reworded_message(node.name());
  const std::string operation = name.starts_with("atomic_") ? name.substr(name.find('_') + 1) : "";
  return is_one_of(operation,
                   {"add", "sub", "min", "max", "and", "or", "xor", "exchange", "compare_exchange"})
             ? operation
             : "";
}

bool is_value_used(const Node& expression) {
  const Node* node = &expression;
  for (const Node* user = node->parent(); user != nullptr; node = user, user = user->parent()) {
    const bool is_first = node == &user->first();
    switch (user->kind()) {
      case CXCursor_IfStmt:
      case CXCursor_SwitchStmt:
      case CXCursor_WhileStmt:
        return is_first;
      case CXCursor_DoStmt:
        return !is_first;
      case CXCursor_ReturnStmt:
        return true;
      case CXCursor_ConditionalOperator:
        if (is_first) return true;
        continue;
      default:
        break;
    }
    if (clang_isStatement(user->kind()) != 0) return false;
    if (user->kind() == CXCursor_CStyleCastExpr && user->type() == CXType_Void) return false;
    if (user->operator_name() == "," && is_first) return false;
    if (user->operator_name() != "," && !user->is_transparent()) return true;
  }
  return false;
}

bool is_float_arithmetic(const Node& node) {
  const std::string name = node.kind() == CXCursor_CallExpr ? node.name() : node.operator_name();
  return node.children().size() > 1 && is_floating(clang_getCursorType(node.cursor())) &&
         is_one_of(name, {"+", "-", "*", "/", "+=", "-=", "*=", "/=", "fma"});
}

// A minimum or a maximum may add its arguments, but only to pass on a NaN.
bool calls_float_arithmetic(const Node& node) {
  if (node.kind() != CXCursor_CallExpr || !is_floating(clang_getCursorType(node.cursor())) ||
      node.name().find("min") != std::string::npos || node.name().find("max") != std::string::npos)
    return false;
  const Node callee{clang_getCursorDefinition(node.referenced()), nullptr};
  return std::ranges::any_of(callee.subtree(),
                             [](const Node* inner) { return is_float_arithmetic(*inner); });
}

/// Follows the value that a compare-exchange expects through a function's variables, whatever the
/// order of its statements. A union or an array counts as one variable.
class OldValue {
 public:
  /// How a value depends on the old one. Each includes those before it.
  enum class Use { none, copied, rounded };

  OldValue(const Node& function, const Node& expected) {
    if (const Node* variable = first_variable(expected)) raise(variable->referenced(), Use::copied);
    const std::vector<const Node*> nodes = function.subtree();
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Node* node : nodes) changed = follow(*node) || changed;
    }
  }

  [[nodiscard]] Use use_in(const Node& node) const {  // NOLINT(misc-no-recursion)
    if (node.kind() == CXCursor_DeclRefExpr) {
      const auto found = uses_.find(key_of(node.referenced()));
      return found == uses_.end() ? Use::none : found->second;
    }
    if (atomic_operation(node) == "compare_exchange") return Use::copied;
    Use use = Use::none;
    for (const auto& child : node.children()) {
      // A condition only picks a value.
      if (node.kind() == CXCursor_ConditionalOperator && child.get() == &node.first()) continue;
      use = std::max(use, use_in(*child));
    }
    const bool rounds =
        use == Use::copied && (is_float_arithmetic(node) || calls_float_arithmetic(node));
    return rounds ? Use::rounded : use;
  }

 private:
  static std::string key_of(CXCursor variable) { return taken(clang_getCursorUSR(variable)); }

  static const Node* first_variable(const Node& expression) {
    for (const Node* node : expression.subtree()) {
      const CXCursorKind named = node->referenced().kind;
      if (node->kind() == CXCursor_DeclRefExpr &&
          (named == CXCursor_VarDecl || named == CXCursor_ParmDecl))
        return node;
    }
    return nullptr;
  }

  // These two say whether they have changed anything.
  bool raise(CXCursor variable, Use use) {
    Use& known = uses_[key_of(variable)];
    return std::exchange(known, std::max(known, use)) < use;
  }

  bool follow(const Node& node) {
    if (node.kind() == CXCursor_VarDecl) return raise(node.cursor(), use_in(node));
    const bool is_update = node.kind() == CXCursor_CompoundAssignOperator;
    if (!is_update && node.operator_name() != "=") return false;
    const Node* const variable = first_variable(node.first());
    // A store through a pointer does not change the pointer.
    if (variable == nullptr || variable->type() == CXType_Pointer) return false;
    return raise(variable->referenced(), use_in(is_update ? node : node.last()));
  }

  std::map<std::string, Use> uses_;
};

bool stores_rounded_update(const Node& function, const Node& call) {
  const auto& parts = call.children();  // the function, the pointer, and the two values
  return parts.size() == 4 &&
         OldValue{function, *parts[2]}.use_in(*parts[3]) == OldValue::Use::rounded;
}

}  // namespace

void check_atomics(Report& report, const Node& declaration) {
  for (const Node* node : declaration.subtree()) {
    const std::string operation = atomic_operation(*node);
    if (operation == "compare_exchange") {
      if (stores_rounded_update(declaration, *node)) {
        report.add(*node, "float-atomic",
                   "floats that are combined by compare-exchange round differently in each order, "
                   "and the order differs between runs");
      }
    } else if (!operation.empty() && is_value_used(*node)) {
      report.add(*node, "atomic-result",
                 "what " + quoted_name(*node) + " returns depends on the order of the work-items");
    }
  }
}

}  // namespace check
