#include "backends/opencl/build_log.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <optional>
#include <utility>

#include "hal/contract/driver.hpp"
#include "hal/support/text.hpp"

namespace bifold::backend {
namespace {

// Takes the number off the front of `text`; 0 if there is none.
std::size_t take_number(std::string_view& text) {
  std::size_t number = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

std::string place_of(std::size_t wanted, std::string_view text, std::string_view unnamed) {
  constexpr std::string_view directive = "#line ";
  std::string_view file = unnamed;
  std::size_t number = 1;
  for (std::size_t passed = 1; passed < wanted && !text.empty(); ++passed) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    ++number;
    if (!line.starts_with(directive)) continue;
    line.remove_prefix(directive.size());
    number = take_number(line);
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (open != close) file = line.substr(open + 1, close - open - 1);
  }
  return detail::cat(file, ":", number);
}

// Takes `:number` off the end of `place`; 0 if it has none.
std::size_t take_last_number(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  const std::size_t number =
      colon == std::string_view::npos ? 0 : detail::whole_number(place.substr(colon + 1));
  if (number != 0) place = place.substr(0, colon);
  return number;
}

std::optional<Diagnostic> diagnostic_at(std::string_view place, Diagnostic::Severity severity,
                                        std::string_view message) {
  place = place.substr(0, place.find(" <Spelling="));
  const std::size_t column = take_last_number(place);
  const std::size_t line = take_last_number(place);
  if (line == 0) return std::nullopt;
  return Diagnostic{severity, std::string{place}, line, column, std::string{message}};
}

// Clang writes `file:line:column: error: message`, and PoCL `error: file:line:column: message`.
std::optional<Diagnostic> parse_line(std::string_view line) {
  using enum Diagnostic::Severity;
  constexpr std::array<std::pair<std::string_view, Diagnostic::Severity>, 4> labels{
      {{"error: ", error}, {"fatal error: ", error}, {"warning: ", warning}, {"note: ", note}}};
  // A file's name may hold ": " too, so each one is tried.
  for (std::size_t at = line.find(": "); at != std::string_view::npos;
       at = line.find(": ", at + 1)) {
    const std::string_view before = line.substr(0, at);
    const std::string_view after = line.substr(at + 2);
    for (const auto& [label, severity] : labels) {
      std::optional<Diagnostic> found;
      if (after.starts_with(label)) {
        found = diagnostic_at(before, severity, after.substr(label.size()));
      } else if (before.starts_with(label)) {
        found = diagnostic_at(before.substr(label.size()), severity, after);
      }
      if (found) return found;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Diagnostic> parse_log(std::string_view log) {
  std::vector<Diagnostic> diagnostics;
  for (const std::string_view line : detail::lines_of(log)) {
    if (std::optional<Diagnostic> found = parse_line(line))
      diagnostics.push_back(std::move(*found));
  }
  return diagnostics;
}

std::string with_source_lines(std::string_view log, std::string_view text) {
  // What Oclgrind and NVIDIA call the text.
  const std::string_view unnamed =
      log.find("input.cl:") != std::string_view::npos ? "input.cl" : "<kernel>";
  const std::string start = detail::cat(unnamed, ":");
  std::string result;
  for (std::size_t at = log.find(start); at != std::string_view::npos; at = log.find(start)) {
    result += log.substr(0, at);
    log.remove_prefix(at + start.size());
    const std::size_t line = take_number(log);
    result += line == 0 ? start : place_of(line, text, unnamed);
  }
  return result += log;
}

}  // namespace bifold::backend
