#include "backends/opencl/build_log.hpp"

#include <algorithm>
#include <charconv>
#include <cstddef>

#include "hal/text.hpp"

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

}  // namespace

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
