#pragma once

#include <string>
#include <string_view>

namespace bifold::detail {

/// Writes out each use of a macro that defines `DEVICE` functions, as C does in place of templates,
/// so that a later pass sees their names. Lines keep their numbers.
///
/// A use is left as it is wherever the preprocessor might do otherwise: within a directive, with a
/// macro among its arguments, or if the macro has two definitions or makes a string.
std::string with_function_macros_expanded(std::string_view text);

}  // namespace bifold::detail
