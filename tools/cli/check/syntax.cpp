#include "syntax.hpp"

#include <ranges>

namespace check {

std::string taken(CXString string) {
  const char* const characters = clang_getCString(string);
  std::string text = characters == nullptr ? "" : characters;
  clang_disposeString(string);
  return text;
}

std::vector<CXCursor> children_of(CXCursor cursor) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      cursor,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

bool is_floating(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_ExtVector) type = clang_getCanonicalType(clang_getElementType(type));
  return type.kind == CXType_Float || type.kind == CXType_Double;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the compiler's own
Node::Node(CXCursor cursor, const Node* parent) : cursor_{cursor}, parent_{parent} {
  for (const CXCursor child : children_of(cursor))
    children_.push_back(std::make_unique<Node>(child, this));
}

std::vector<const Node*> Node::subtree() const {
  std::vector<const Node*> nodes;
  std::vector<const Node*> pending{this};
  while (!pending.empty()) {
    const Node* const node = nodes.emplace_back(pending.back());
    pending.pop_back();
    for (const auto& child : std::views::reverse(node->children_)) pending.push_back(child.get());
  }
  return nodes;
}

std::string Node::name() const { return taken(clang_getCursorSpelling(cursor_)); }

CXTypeKind Node::type() const { return clang_getCanonicalType(clang_getCursorType(cursor_)).kind; }

std::string Node::operator_name() const {
  if (kind() == CXCursor_BinaryOperator || kind() == CXCursor_CompoundAssignOperator)
    return taken(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor_)));
  if (kind() == CXCursor_UnaryOperator)
    return taken(clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(cursor_)));
  return {};
}

bool Node::is_transparent() const {
  return (kind() == CXCursor_ParenExpr || kind() == CXCursor_UnexposedExpr) &&
         children_.size() == 1;
}

const Node& Node::stripped() const {
  const Node* node = this;
  while (node->is_transparent()) node = &node->first();
  return *node;
}

std::optional<double> Node::constant() const {
  const std::unique_ptr<void, decltype(&clang_EvalResult_dispose)> result{
      clang_Cursor_Evaluate(cursor_), clang_EvalResult_dispose};
  const CXEvalResultKind found = result ? clang_EvalResult_getKind(result.get()) : CXEval_UnExposed;
  if (found == CXEval_Float) return clang_EvalResult_getAsDouble(result.get());
  if (found != CXEval_Int) return std::nullopt;
  return clang_EvalResult_isUnsignedInt(result.get()) != 0
             ? static_cast<double>(clang_EvalResult_getAsUnsigned(result.get()))
             : static_cast<double>(clang_EvalResult_getAsLongLong(result.get()));
}

}  // namespace check
