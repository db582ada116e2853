#pragma once

#include <vector>

#include "columns.hpp"
#include "lines.hpp"

namespace formats::table {

/// Without their quotes, and without the empty ones at the end.
using Cells = std::vector<std::string_view>;

/// As a separator: blanks, semicolons, and commas unless they are decimal ones.
inline constexpr char any_separator = ' ';

/// A line of a table, or several if a quoted cell runs over them.
struct Record {
  std::string_view text;  ///< Up to a comment, or else all of the comment after its `#`.
  bool is_comment = false;
  char separator = any_separator;  ///< A semicolon if it has one, or else a tab, or else a comma.

  /// Fills `cells`, and gives their number with the empty ones at the end.
  std::size_t split(char at, Cells& cells) const;
  [[nodiscard]] Cells cells(char at = any_separator) const;
};

[[nodiscard]] std::optional<Record> take_record(Lines& lines);

/// The cell with points for its commas.
[[nodiscard]] std::string with_point(std::string_view cell);
[[nodiscard]] bool is_number(std::string_view cell);

[[nodiscard]] inline const char* advice_on_names(std::size_t columns) {
  return columns == 3 ? "name the columns x, y, z" : "name the columns ox, oy, oz, dx, dy, dz";
}

/// Which cells of each row hold the numbers.
struct Layout {
  std::size_t width;
  std::vector<std::size_t> columns;
  char separator = any_separator;

  /// Fills `cells`, and says whether the row has the table's width.
  bool split_row(const Record& row, Cells& cells) const;
  [[nodiscard]] Cells pick(const Cells& cells) const;
};

/// Moves `body` from the start of a table past its titles, its header and its units.
[[nodiscard]] Layout read_layout(Lines& body, std::size_t columns);

/// Passes each of the remaining rows to `take`. `advice` is for a first row that is too wide. Gives
/// the line from which the last rows are empty, or 0.
std::size_t read_body(Lines& lines, const Layout& layout, std::string_view advice,
                      const TakeRow& take);

}  // namespace formats::table
