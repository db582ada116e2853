#include "hal/compiler/translator/spelling.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <span>
#include <vector>

#include "hal/compiler/translator/lexer.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

using Tokens = std::span<const Token>;

bool is_type_specifier(const Token& token) {
  constexpr std::array<std::string_view, 7> words{"long",     "int",   "double",  "signed",
                                                  "unsigned", "const", "volatile"};
  return std::ranges::find(words, token.text) != words.end();
}

// For the tokens around a `long`: whether a later `long`, or a `double`, belongs to the same type.
bool widens_another(Tokens before, Tokens after) {
  const auto end = std::ranges::find_if_not(after, is_type_specifier);
  const auto begin = std::find_if_not(before.rbegin(), before.rend(), is_type_specifier).base();
  return std::ranges::count(after.begin(), end, "long", &Token::text) != 0 ||
         std::ranges::count(after.begin(), end, "double", &Token::text) != 0 ||
         std::ranges::count(begin, before.end(), "double", &Token::text) != 0;
}

// For the tokens after a `LOCAL`.
bool declares_a_pointer(Tokens after) {
  const auto end = std::ranges::find_if(after, [](const Token& token) {
    return token.kind != Token::Kind::identifier || token.text == "GLOBAL";
  });
  return end != after.end() && end->text == "*";
}

std::string with_one_l(std::string_view integer) {
  std::string narrowed{integer};
  if (const std::size_t at = lower_case(integer).find("ll"); at != std::string::npos) {
    narrowed.erase(at, 1);
  }
  return narrowed;
}

std::string respelled_number(std::string_view number) {
  const std::string lower = lower_case(number);
  if (lower.find_first_of(lower.starts_with("0x") ? "p" : ".e") != std::string::npos) {
    return std::string{number.substr(0, number.size() - (lower.ends_with('l') ? 1 : 0))};
  }
  std::uint64_t value = 0;
  std::from_chars(lower.data(), lower.data() + lower.size(), value);
  const bool exceeds_long =
      !lower.starts_with('0') && value >> 63U != 0 && lower.find('u') == std::string::npos;
  return with_one_l(number) + (exceeds_long ? "U" : "");
}

// As in `#define U64(x) x##ULL`.
bool is_pasted_suffix(Tokens before, std::string_view word) {
  const std::string lower = lower_case(word);
  return before.size() >= 2 && before.back().text == "#" && before.last(2).front().text == "#" &&
         (lower == "ll" || lower == "ull" || lower == "llu");
}

std::string respelled_code(std::string_view text);

// NOLINTBEGIN(misc-no-recursion): once, for the body of a macro
std::string respelled(Tokens before, const Token& token, Tokens after) {
  const std::string_view word = token.text;
  if (token.kind == Token::Kind::number) return respelled_number(word);
  if (token.kind == Token::Kind::directive) {
    const std::vector<Token> words = words_of(token);
    if (!words.empty() && words.front().text == "define") {
      return cat("#", respelled_code(word.substr(1)));
    }
  } else if (word == "long") {
    if (widens_another(before, after)) return "";
  } else if (word == "LOCAL") {
    if (declares_a_pointer(after)) return "LOCAL_PTR";
  } else if (word.size() <= 3 && is_pasted_suffix(before, word)) {
    return with_one_l(word);
  }
  return std::string{word};
}

std::string respelled_code(std::string_view text) {
  const std::vector<Token> all = tokenize(text);
  const Tokens tokens{all};
  std::string result;
  result.reserve(text.size());
  std::size_t copied = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view old = tokens[at].text;
    const auto begin = static_cast<std::size_t>(old.data() - text.data());
    std::string word = respelled(tokens.first(at), tokens[at], tokens.subspan(at + 1));
    word.resize(std::max(word.size(), old.size()), ' ');
    result.append(text.substr(copied, begin - copied)).append(word);
    copied = begin + old.size();
  }
  return result.append(text.substr(copied));
}
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string with_portable_spelling(std::string_view text) {
  std::string result = respelled_code(text);
  constexpr std::string_view trigraph = "?\?/";
  for (std::size_t at = result.find(trigraph); at != std::string::npos;
       at = result.find(trigraph, at)) {
    result[at + 1] = ' ';
  }
  return result;
}

}  // namespace bifold::detail
