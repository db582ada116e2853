#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "file_error.hpp"

namespace formats {

inline constexpr std::string_view blanks = " \t\f\v";

/// In UTF-8, from the encoding that the byte-order mark names. Bytes with no mark stay as they are.
[[nodiscard]] std::string decode_text(std::string bytes);

/// The nearest double to the number that all of `word` spells, in any locale, with `e` or `d` for
/// its exponent. Nothing if there is none.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

/// To so many significant digits.
[[nodiscard]] std::string number_text(double value, int digits);

/// The shortest text that reads back as that number.
[[nodiscard]] std::string shortest_text(float value);
[[nodiscard]] std::string shortest_text(double value);

/// In ASCII.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Without the blanks at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Quoted, and short and plain enough for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Whether `text` starts with a `#` that does not belong to a spreadsheet's error, such as `#N/A`.
[[nodiscard]] bool starts_comment(std::string_view text);

/// Whether the words go on in the next line after a final `\`.
enum class Joining { never, by_backslash };

/// Walks the lines of a text, which end in LF, CRLF or CR, and the words of each. What fails throws
/// a Refusal with the number of the line.
class Lines {
 public:
  /// `text` must outlive it.
  explicit Lines(std::string_view text, Joining joining = Joining::never)
      : unread_{text}, joining_{joining} {}

  /// Moves to the next line that has a word, if there is one. A `#` that starts a word begins a
  /// comment.
  [[nodiscard]] bool next();

  /// Moves to the next line, and gives all of it.
  std::string_view take_line();

  [[nodiscard]] std::size_t number() const noexcept { return number_; }

  /// The words that have not been taken from this line.
  [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

  /// The text after this line.
  [[nodiscard]] std::string_view unread() const noexcept { return unread_; }

  /// Takes a word, which a message would call `what`.
  std::string_view word(std::string_view what);
  std::string keyword(std::string_view what = "a keyword") { return lower_case(word(what)); }
  std::array<double, 3> point();

  /// Of the next line, which must exist because the keyword `last` is still to come.
  std::string next_keyword(std::string_view last);

  /// Fails for a finite number that is too large for a float.
  [[nodiscard]] double to_number(std::string_view word) const;
  [[nodiscard]] std::int64_t to_integer(std::string_view word) const;

  void expect_end() const;
  [[noreturn]] void fail(const auto&... cause) const { refuse_line(number_, cause...); }

 private:
  std::string_view unread_;
  Joining joining_;
  std::string_view rest_;
  std::size_t number_ = 0;
};

}  // namespace formats
