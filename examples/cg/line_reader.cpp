#include "line_reader.hpp"

#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <iterator>
#include <optional>
#include <system_error>
#include <utility>

namespace {

constexpr std::string_view spaces = " \t\r\f\v";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Without a limit, a large file that is not text would be read into memory whole.
constexpr std::streamsize max_line = 1 << 20;

/// In UTF-8, or nothing if `bytes` are not valid UTF-16.
std::optional<std::string> from_utf16(std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (std::bit_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 3 / 2, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional{std::move(text)} : std::nullopt;
}

}  // namespace

LineReader::LineReader(std::string path)
    : path_{std::move(path)},
      input_{path_ == "-" ? std::cin.rdbuf() : &file_},
      buffer_(max_line, '\0') {
  if (path_ != "-" && file_.open(path_, std::ios::in | std::ios::binary) == nullptr)
    fail("cannot open the file: ", std::generic_category().message(errno));
  // These bytes start UTF-16's byte-order mark, and are never in UTF-8.
  if (input_.peek() < 0xFE) return;
  std::optional<std::string> text = from_utf16({std::istreambuf_iterator<char>{input_}, {}});
  if (!text) fail("the file is neither UTF-8 nor UTF-16");
  decoded_.str(std::move(*text));
  input_.rdbuf(&decoded_);
}

bool LineReader::next_line() {
  input_.getline(buffer_.data(), max_line);
  if (input_.bad()) fail("cannot read the file: ", std::generic_category().message(errno));
  if (input_.gcount() == 0) return false;
  ++line_;
  if (input_.fail()) fail("the line is longer than 1 MiB: is this a text file?");

  const std::streamsize newline = input_.eof() ? 0 : 1;
  rest_ = {buffer_.data(), static_cast<std::size_t>(input_.gcount() - newline)};
  if (line_ == 1 && rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  rest_ = rest_.substr(0, rest_.find_last_not_of(spaces) + 1);
  skip_spaces();
  if (rest_.find('\r') != std::string_view::npos) fail("a line ends in CR alone: use LF or CRLF");
  return true;
}

std::string_view LineReader::word(std::string_view what) {
  if (rest_.empty()) fail("the ", what, " is missing");
  const std::string_view taken = rest_.substr(0, rest_.find_first_of(spaces));
  rest_.remove_prefix(taken.size());
  skip_spaces();
  return taken;
}

void LineReader::expect_end() const {
  if (!rest_.empty() && !rest_.starts_with('%'))
    fail("unexpected ", excerpt(rest_), " at the end of the line");
}

void LineReader::skip_spaces() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t limit = 40;
  std::string start{text.substr(0, limit)};
  std::ranges::replace_if(start, [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + start + (text.size() > limit ? "...\"" : "\"");
}
