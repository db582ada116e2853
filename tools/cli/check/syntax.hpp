#pragma once

#include <clang-c/Index.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace check {

/// Takes the text of one of libclang's strings, and frees it.
std::string taken(CXString string);

/// A declaration, statement or expression, with all that is within it. libclang's own cursors do
/// not know an expression's parent.
class Node {
 public:
  Node(CXCursor cursor, const Node* parent);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node() = default;

  [[nodiscard]] CXCursor cursor() const noexcept { return cursor_; }
  [[nodiscard]] CXCursorKind kind() const noexcept { return cursor_.kind; }
  [[nodiscard]] const Node* parent() const noexcept { return parent_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Node>>& children() const { return children_; }
  [[nodiscard]] const Node& first() const { return *children_.at(0); }
  [[nodiscard]] const Node& last() const { return *children_.at(children_.size() - 1); }

  /// This node and all within it, each before its children.
  [[nodiscard]] std::vector<const Node*> subtree() const;

  /// What it declares, names or calls.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] CXCursor referenced() const { return clang_getCursorReferenced(cursor_); }
  [[nodiscard]] CXTypeKind type() const;

  /// That of an operation, such as "+", "+=" or "!"; empty for any other node.
  [[nodiscard]] std::string operator_name() const;

  /// Parentheses, or an implicit conversion.
  [[nodiscard]] bool is_transparent() const;

  /// What it is without those.
  [[nodiscard]] const Node& stripped() const;

  /// Its value, if it is a constant number.
  [[nodiscard]] std::optional<double> constant() const;

 private:
  CXCursor cursor_;
  const Node* parent_;
  std::vector<std::unique_ptr<Node>> children_;
};

/// The cursors directly within one.
std::vector<CXCursor> children_of(CXCursor cursor);

/// Whether it is `f32` or `f64`, or one of OpenCL's vectors of them.
bool is_floating(CXType type);

}  // namespace check
