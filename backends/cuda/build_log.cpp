// NVRTC's messages have this form, in which the source's line is indented by two blanks:
//
//   file(3): warning #177-D: the message
//               any further lines of it
//     the source's line
//         ^

#include <optional>
#include <utility>

#include "hal/contract/driver.hpp"
#include "hal/support/text.hpp"

namespace bifold::backend {
namespace {

constexpr std::size_t source_indent = 2;

std::optional<Diagnostic> parse_heading(std::string_view line) {
  // A file's name may hold "): " too, so each one is tried.
  for (std::size_t close = line.find("): "); close != std::string_view::npos;
       close = line.find("): ", close + 1)) {
    const std::size_t open = line.rfind('(', close);
    const std::string_view rest = line.substr(close + 3);
    const std::size_t colon = rest.find(": ");
    if (open == std::string_view::npos || colon == std::string_view::npos) continue;
    const std::size_t number = detail::whole_number(line.substr(open + 1, close - open - 1));
    const bool is_error = rest.starts_with("error") || rest.starts_with("catastrophic error");
    if (number == 0 || (!is_error && !rest.starts_with("warning"))) continue;
    return Diagnostic{is_error ? Diagnostic::Severity::error : Diagnostic::Severity::warning,
                      std::string{line.substr(0, open)}, number, 0,
                      std::string{rest.substr(colon + 2)}};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Diagnostic> parse_log(std::string_view log) {
  std::vector<Diagnostic> diagnostics;
  for (const std::string_view line : detail::lines_of(log)) {
    if (std::optional<Diagnostic> found = parse_heading(line)) {
      diagnostics.push_back(std::move(*found));
      continue;
    }
    const std::size_t indent = line.find_first_not_of(" \t");
    if (diagnostics.empty() || indent == std::string_view::npos || indent < source_indent) continue;
    const std::string_view words = line.substr(indent);
    // Further carets belong to notes on the candidates.
    if (words == "^" && diagnostics.back().column == 0) {
      diagnostics.back().column = indent - source_indent + 1;
    }
    if (words.starts_with("argument types are"))
      diagnostics.back().message += detail::cat(" ", words);
  }
  return diagnostics;
}

}  // namespace bifold::backend
