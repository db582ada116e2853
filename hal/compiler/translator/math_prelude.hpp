#pragma once

// The reproducible functions of hal/dialect/math. A program gets those that its text names, and a
// macro for each name that leads to its function.

#include <bifold/program.hpp>

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "hal/compiler/translator/lexer.hpp"

namespace bifold::detail {

/// What a function is compiled as, before its name.
inline constexpr std::string_view math_prefix = "bf_math_";

/// Whether it is the plain or the `strict_` name of one of the functions.
bool is_math_name(std::string_view name);

/// What a user's text asks of the prelude.
class MathUsage {
 public:
  /// For each of the user's files, and for the defines.
  void note(std::span<const Token> tokens);
  void note_include(std::string_view library_file);

  /// Whether the compiler may meet that function's name.
  [[nodiscard]] bool names(std::string_view name) const;
  [[nodiscard]] bool includes_math_kernel() const noexcept { return includes_math_kernel_; }

 private:
  void note_words(std::span<const Token> tokens);
  [[nodiscard]] bool can_paste(std::string_view name, bool has_long_piece) const;

  std::set<std::string, std::less<>> names_;
  std::set<std::string, std::less<>> pieces_;  // what `##` may join
  bool pastes_ = false;
  bool wants_the_drivers_ = false;  // as the benchmark does, for its peer
  bool includes_math_kernel_ = false;
};

struct MathPrelude {
  std::string text;

  /// Whether it has a `strict_` function, which needs its bits in fast arithmetic too.
  bool has_strict_names = false;
};

/// Whether a text that has this name gets the prelude's macro for it. Under fast arithmetic, the
/// plain names stay the driver's.
bool has_math_macro(std::string_view name, Arithmetic arithmetic);

/// A text that is taken `as_written` gets only the names that every release has had, as any other
/// may be its own.
MathPrelude math_prelude(const MathUsage& usage, Arithmetic arithmetic, bool as_written);

}  // namespace bifold::detail
