#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

/// A user's expression, known to be one expression and nothing more.
class ExpressionText {
 public:
  /// Throws InvalidArgument, naming the cause, for text that could reach outside its place.
  explicit ExpressionText(std::string_view text);

  /// The identifiers in it that are not members.
  [[nodiscard]] std::vector<std::string> names() const;

  void rename(std::string_view from, const std::string& to);

  /// Turns each cast to an integer type into a call of results.kernel's `bf_to_T`, with which a
  /// float that does not fit gives the same number on every device. Returns those types.
  std::vector<std::string> saturate_casts();

  /// On one line, without its comments.
  [[nodiscard]] std::string plain() const;

  /// With operators and casts turned into the calls of operators.kernel.
  /// Throws InvalidArgument if it does not parse.
  [[nodiscard]] std::string with_calls() const;

 private:
  [[nodiscard]] bool is_name(std::size_t at) const;

  std::string text_;
  std::vector<std::string> pieces_;
};

}  // namespace bifold::detail
