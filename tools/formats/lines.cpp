#include "lines.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iomanip>

namespace formats {
namespace {

template <class T>
std::optional<T> parse(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::string with_c_exponent(std::string_view word) {
  std::string text{word};
  std::ranges::replace_if(text, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  // For an exponent of three digits, Fortran leaves the letter out.
  const std::size_t sign = text.find_last_of("+-");
  if (sign != std::string::npos && text.find('.') < sign && sign + 4 == text.size() &&
      text.find_first_of("eE") == std::string::npos)
    text.insert(sign, "e");
  return text;
}

std::string shortest(auto value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

std::string_view without_comment(std::string_view line) {
  for (std::size_t mark = 0; (mark = line.find('#', mark)) != std::string_view::npos; ++mark) {
    const bool starts_word = mark == 0 || is_blank(line[mark - 1]);
    if (starts_word && starts_comment(line.substr(mark))) return trimmed(line.substr(0, mark));
  }
  return trimmed(line);
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  if (const std::optional<double> plain = parse<double>(word)) return plain;
  // from_chars also refuses what rounds to zero.
  const std::optional<long double> wide = parse<long double>(with_c_exponent(word));
  if (!wide) return std::nullopt;
  return static_cast<double>(std::clamp(*wide, -1e308L, 1e308L));
}

std::string number_text(double value, int digits) {
  return message(std::setprecision(digits), value);
}

std::string shortest_text(float value) { return shortest(value); }

std::string shortest_text(double value) { return shortest(value); }

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

bool starts_comment(std::string_view text) {
  if (!text.starts_with('#') || text.starts_with("#N/")) return false;
  // Each language has its own errors: #VALUE!, #WERT!, #NOM?, #NV.
  const std::string_view word = text.substr(0, text.find_first_of(" \t,;"));
  const bool is_exclaimed = word.size() > 3 && (word.ends_with('!') || word.ends_with('?')) &&
                            std::ranges::none_of(word, [](char c) { return c >= 'a'; });
  return !is_exclaimed && word != "#NV";
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower)
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t limit = 40;
  std::string start{text.substr(0, limit)};
  std::ranges::replace_if(start, [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + start + (text.size() > limit ? "...\"" : "\"");
}

std::string_view Lines::take_line() {
  const std::string_view line{unread_.begin(), std::ranges::find_if(unread_, [](char c) {
                                return c == '\n' || c == '\r';
                              })};
  unread_.remove_prefix(line.size());
  if (unread_.starts_with('\r')) unread_.remove_prefix(1);
  if (unread_.starts_with('\n')) unread_.remove_prefix(1);
  ++number_;
  if (line.find('\0') != std::string_view::npos)
    fail("this is not plain text, or it is UTF-16 with no byte-order mark");
  return line;
}

bool Lines::next() {
  for (rest_ = {}; rest_.empty() && !unread_.empty();) rest_ = without_comment(take_line());
  return !rest_.empty();
}

std::string_view Lines::word(std::string_view what) {
  if (rest_.empty()) fail(what, " is missing");
  const bool joins = joining_ == Joining::by_backslash && rest_.ends_with('\\');
  const std::string_view taken{
      rest_.begin(), std::find_if(rest_.begin(), rest_.end() - (joins ? 1 : 0), is_blank)};
  rest_ = trimmed(rest_.substr(taken.size()));
  while (joins && rest_ == "\\") rest_ = without_comment(take_line());
  return taken;
}

std::array<double, 3> Lines::point() {
  const auto coordinate = [&] { return to_number(word("a coordinate")); };
  return {coordinate(), coordinate(), coordinate()};
}

std::string Lines::next_keyword(std::string_view last) {
  if (!next()) fail("the file ends before ", excerpt(last));
  return keyword();
}

double Lines::to_number(std::string_view word) const {
  const std::optional<double> value = parse_number(word);
  if (!value && std::ranges::any_of(word, [](unsigned char c) { return c > '~'; }))
    fail(excerpt(word), " is not a number; write its sign and digits in ASCII");
  if (!value) fail(excerpt(word), " is not a number");
  if (std::isfinite(*value) && std::isinf(static_cast<float>(*value)))
    fail(excerpt(word), " is too large for a float");
  return *value;
}

std::int64_t Lines::to_integer(std::string_view word) const {
  if (const std::optional<std::int64_t> value = parse<std::int64_t>(word)) return *value;
  fail(excerpt(word), " is not a whole number of at most 18 digits");
}

void Lines::expect_end() const {
  if (!rest_.empty()) fail("unexpected ", excerpt(rest_), " at the end of the line");
}

}  // namespace formats
