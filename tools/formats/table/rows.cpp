#include "rows.hpp"

#include <algorithm>

#include "file_bytes.hpp"
#include "table.hpp"

namespace formats::table {
namespace {

constexpr const char* advice_on_marks = "; write no mark for thousands, and cells as in 1.5,2,3";

/// Reads a table's numbers, whose decimal mark is a point throughout or a comma throughout.
struct NumberReader {
  char mark = 0;
  std::size_t first_mark_line = 0;
  bool may_be_thousands = true;  ///< Of every mark so far, as in 1,250.

  double read(const Lines& lines, std::string_view cell, char separator) {
    if (cell.empty()) lines.fail("a cell is empty; write nan for a missing number");
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string_view::npos) return lines.to_number(cell);
    if (mark == 0) std::tie(mark, first_mark_line) = std::pair{cell[at], lines.number()};
    if (cell.find(mark == '.' ? ',' : '.') != std::string_view::npos)
      lines.fail("with ", excerpt(cell), " the numbers have commas and points", advice_on_marks);
    // Spreadsheets use semicolons where the comma marks decimals, and the point thousands.
    const std::size_t first = cell.find_first_not_of("+-");
    may_be_thousands = may_be_thousands && (mark == '.') == (separator == ';') &&
                       cell[first] > '0' && at <= first + 3 && cell.size() == at + 4 &&
                       cell.find_last_not_of("0123456789") == at;
    return lines.to_number(mark == ',' && is_number(cell) ? with_point(cell) : cell);
  }
};

/// A row may start with a name such as #2, or with a spreadsheet's error in any language.
bool may_be_row(const Record& comment, const Layout& layout) {
  Cells cells;
  if (!layout.split_row(comment, cells) || cells.empty()) return false;
  // In a plain list, a number there shows a row that is commented out.
  if (layout.width == layout.columns.size() && is_number(cells[0])) return false;
  if (comment.separator == layout.separator && layout.separator != any_separator) return true;
  const auto is_value = [](auto cell) { return cell.starts_with('#') || is_number(cell); };
  return !comment.text.starts_with(' ') && std::ranges::count_if(layout.pick(cells), is_value) >= 2;
}

/// Where tabs part the cells, as many as a row has make an empty row and not a blank line.
bool is_blank_line(const Record& record, const Layout& layout) {
  const bool is_tabs = layout.separator == '\t' && record.text.size() + 1 == layout.width;
  return trimmed(record.text).empty() && !is_tabs;
}

}  // namespace

std::size_t read_body(Lines& lines, const Layout& layout, std::string_view advice,
                      const TakeRow& take) {
  std::vector<double> numbers;
  NumberReader reader;
  std::size_t empty_line = 0;
  Cells cells;
  while (const std::optional<Record> row = take_record(lines)) {
    if (row->is_comment && may_be_row(*row, layout))
      lines.fail("this may be a row or a comment; put its first cell in quotes, or remove it");
    if (row->is_comment || is_blank_line(*row, layout)) continue;
    const bool fits = layout.split_row(*row, cells);
    if (cells.empty() && empty_line == 0) empty_line = lines.number();
    if (cells.empty()) continue;
    // It may be a gap or a missing row, and a wrong guess would shift every later answer.
    if (empty_line != 0) refuse_line(empty_line, "the row is empty; remove it, or write nan in it");
    if (!fits) {
      lines.fail("expected ", layout.width, " cells, but found ", cells.size(),
                 numbers.empty() && cells.size() > layout.width ? advice : "");
    }
    cells.resize(layout.width);
    numbers.clear();
    for (const std::size_t column : layout.columns)
      numbers.push_back(reader.read(lines, cells[column], row->separator));
    take(numbers, lines.number());
  }
  if (reader.mark != 0 && reader.may_be_thousands)
    refuse_line(reader.first_mark_line, "each mark may be for thousands", advice_on_marks);
  return empty_line;
}

namespace {

std::vector<double> read_table(const std::filesystem::path& path, std::size_t columns) {
  const std::string text = decode_text(read_file(path));
  Lines lines{text};
  const Layout layout = read_layout(lines, columns);
  std::vector<double> numbers;
  const auto line_ends = std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; });
  numbers.reserve(std::min(text.size() / 2, columns * static_cast<std::size_t>(line_ends + 1)));
  const std::size_t empty_line =
      read_body(lines, layout, message("; ", advice_on_names(columns), " in a header"),
                [&](std::span<const double> row, std::size_t) {
                  numbers.insert(numbers.end(), row.begin(), row.end());
                });
  if (empty_line != 0) warn({path, "the empty rows from here on get no answers", empty_line});
  return numbers;
}

}  // namespace
}  // namespace formats::table

std::vector<double> formats::read_rows(const std::filesystem::path& path, std::size_t columns) {
  return naming_file(path, [&] { return table::read_table(path, columns); });
}
