#pragma once

// A user's definitions and the library's kernels share one text. Neither may depend on what the
// other calls things, or a new helper in the library could break a user's program.

#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

std::vector<std::string_view> macros_in(std::string_view text);

/// Directives on either side of the user's text, which withdraw its macros.
struct MacroIsolation {
  std::string before;
  std::string after;
};
MacroIsolation isolate_macros(std::string_view text);

/// Directives to precede the library's text, which move its functions and types to reserved names.
std::string reserving_names(std::string_view text);

}  // namespace bifold::detail
