#include "hal/compiler/translator/lexer.hpp"

#include <algorithm>

namespace bifold::detail {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
constexpr bool is_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

// Each of these gives the length of what `rest` starts with, or 0 if it starts with something else.

// Compilers allow blanks between the backslash and the line break.
std::size_t splice(std::string_view rest) {
  if (!rest.starts_with('\\')) return 0;
  std::size_t at = 1;
  while (at < rest.size() && is_blank(rest[at])) ++at;
  if (at == rest.size() || !is_line_break(rest[at])) return 0;
  return at + (rest.substr(at).starts_with("\r\n") ? 2 : 1);
}

std::size_t comment(std::string_view rest) {
  if (rest.starts_with("/*")) {
    const std::size_t close = rest.find("*/", 2);
    return close == std::string_view::npos ? rest.size() : close + 2;
  }
  if (!rest.starts_with("//")) return 0;
  std::size_t at = 2;
  while (at < rest.size() && !is_line_break(rest[at])) {
    at += std::max<std::size_t>(splice(rest.substr(at)), 1);
  }
  return at;
}

std::size_t quoted(std::string_view rest) {
  const char quote = rest.front();
  if (quote != '"' && quote != '\'') return 0;
  std::size_t at = 1;
  while (at < rest.size() && !is_line_break(rest[at])) {
    if (rest[at] == quote) return at + 1;
    at += rest[at] == '\\' ? std::max<std::size_t>(splice(rest.substr(at)), 2) : 1;
  }
  return std::min(at, rest.size());
}

// What the preprocessor takes for one number, which includes its suffix and its exponent's sign.
std::size_t number(std::string_view rest) {
  std::size_t at = rest.starts_with('.') ? 1 : 0;
  if (at == rest.size() || !is_digit(rest[at])) return 0;
  const auto continues = [](char before, char c) {
    const bool after_exponent = std::string_view{"eEpP"}.find(before) != std::string_view::npos;
    return is_word(c) || c == '.' || (after_exponent && (c == '+' || c == '-'));
  };
  ++at;
  while (at < rest.size() && continues(rest[at - 1], rest[at])) ++at;
  return at;
}

std::size_t directive(std::string_view rest) {
  std::size_t at = 0;
  while (at < rest.size() && !is_line_break(rest[at])) {
    const std::string_view here = rest.substr(at);
    at += std::max({splice(here), comment(here), quoted(here), std::size_t{1}});
  }
  return at;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  std::size_t line = 1;
  bool starts_line = true;
  const auto consume = [&](std::size_t length) {
    const std::string_view piece = text.substr(0, length);
    line += count_lines(piece);
    text.remove_prefix(length);
    return piece;
  };
  const auto emit = [&](Token::Kind kind, std::size_t length) {
    const std::size_t first_line = line;
    tokens.push_back({kind, consume(length), first_line});
    starts_line = false;
  };

  while (!text.empty()) {
    const char c = text.front();
    if (is_line_break(c)) {
      consume(text.starts_with("\r\n") ? 2 : 1);
      starts_line = true;
    } else if (const std::size_t gap = is_blank(c) ? 1 : splice(text) + comment(text); gap != 0) {
      consume(gap);
    } else if (c == '#' && starts_line) {
      emit(Token::Kind::directive, directive(text));
    } else if (const std::size_t length = number(text); length != 0) {
      emit(Token::Kind::number, length);
    } else if (is_word(c)) {
      emit(Token::Kind::identifier, word_length(text));
    } else {
      emit(Token::Kind::other, std::max<std::size_t>(quoted(text), 1));
    }
  }
  return tokens;
}

std::vector<Token> words_of(const Token& directive) {
  return tokenize(directive.kind == Token::Kind::directive ? directive.text.substr(1) : "");
}

std::size_t word_length(std::string_view text) noexcept {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word) - text.begin());
}

std::string_view without_byte_order_mark(std::string_view text) noexcept {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (text.starts_with(mark)) text.remove_prefix(mark.size());
  return text;
}

bool is_identifier(std::string_view text) noexcept {
  return !text.empty() && !is_digit(text.front()) && word_length(text) == text.size();
}

std::size_t count_lines(std::string_view text) noexcept {
  std::size_t lines = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_line_break(text[at]) && !text.substr(at).starts_with("\r\n")) ++lines;
  }
  return lines;
}

}  // namespace bifold::detail
