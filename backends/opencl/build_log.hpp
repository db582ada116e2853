#pragma once

#include <string>
#include <string_view>

namespace bifold::backend {

/// LaunchOrder each `<kernel>:N` in a compiler's log into the file and line that the `#line`
/// directives of `text` give its N-th line.
std::string with_source_lines(std::string_view log, std::string_view text);

}  // namespace bifold::backend
