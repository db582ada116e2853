#pragma once

// The reproducible functions of hal/dialect/math. A program gets those that its text names.

#include <bifold/program.hpp>

#include <string>
#include <string_view>

namespace bifold::detail {

struct MathPrelude {
  std::string text;  ///< Their definitions, and the macros that give them their names.

  /// Whether the text names a `strict_` function, which needs its bits in fast arithmetic too.
  bool has_strict_names = false;
};

/// What must come before `text`, which has been translated. Under strict arithmetic that
/// covers the plain names, and with <bifold/math.kernel> the `strict_` ones. A text that is taken
/// `as_written` gets only the names that every release has had, as any other may be its own.
MathPrelude math_prelude(std::string_view text, Arithmetic arithmetic, bool as_written);

/// Whether the prelude may define a macro of that name.
bool is_math_name(std::string_view name);

}  // namespace bifold::detail
