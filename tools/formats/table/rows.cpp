#include "rows.hpp"

#include "input_file.hpp"
#include "table.hpp"

namespace formats {
namespace {

constexpr const char* advice_on_marks = "; write decimals with a point, and no mark for thousands";

/// Reads a table's numbers, whose decimal mark is a point throughout or a comma throughout.
struct NumberReader {
  bool has_point = false;
  std::size_t first_comma_line = 0;
  bool may_be_thousands = true;  ///< Of every comma so far, as in 1,250.

  double read(const Lines& lines, std::string_view cell, char separator) {
    if (cell.empty()) lines.fail("a cell is empty; write nan for a missing number");
    const std::size_t comma = cell.find(',');
    has_point = has_point || cell.find('.') != std::string_view::npos;
    if (comma != std::string_view::npos && first_comma_line == 0) first_comma_line = lines.number();
    if (has_point && first_comma_line != 0)
      lines.fail("with ", excerpt(cell), " the numbers have commas and points", advice_on_marks);
    if (comma == std::string_view::npos) return lines.to_number(cell);
    // Spreadsheets use semicolons where the comma is the decimal mark.
    const std::size_t first = cell.find_first_not_of("+-");
    may_be_thousands &=
        separator != ';' && cell[first] != '0' && comma <= first + 3 && cell.size() == comma + 4;
    const std::string text = table::with_point(cell);
    return lines.to_number(parse_number(text) ? text : cell);
  }
};

std::vector<double> read_table(const std::filesystem::path& path, std::size_t columns) {
  const std::string text = decode_text(read_file(path));
  Lines lines{text};
  const table::Layout layout = table::read_layout(lines, columns);
  std::vector<double> numbers;
  NumberReader reader;
  std::size_t empty_line = 0;
  table::Cells cells;
  while (const std::optional<table::Record> row = table::take_record(lines)) {
    // Where tabs part the cells, as many as a row has make an empty row and not a blank line.
    const bool is_tabs = layout.separator == '\t' && row->text.size() + 1 == layout.width;
    if (row->is_comment || (trimmed(row->text).empty() && !is_tabs)) continue;
    const bool fits = layout.split_row(*row, cells);
    if (cells.empty() && empty_line == 0) empty_line = lines.number();
    if (cells.empty()) continue;
    // It may be a gap or a missing row, and a wrong guess would shift every later answer.
    if (empty_line != 0) refuse_line(empty_line, "the row is empty; remove it, or write nan in it");
    const bool lacks_names = numbers.empty() && cells.size() > layout.width;
    if (!fits)
      lines.fail("expected ", layout.width, " cells, but found ", cells.size(),
                 lacks_names ? message("; ", table::advice_on_names(columns), " in a header") : "");
    cells.resize(layout.width);
    for (const std::size_t column : layout.columns)
      numbers.push_back(reader.read(lines, cells[column], row->separator));
  }
  if (reader.first_comma_line != 0 && reader.may_be_thousands)
    refuse_line(reader.first_comma_line, "the commas may mark thousands", advice_on_marks);
  if (empty_line != 0) warn({path, "the empty rows from here on get no answers", empty_line});
  return numbers;
}

}  // namespace

std::vector<double> read_rows(const std::filesystem::path& path, std::size_t columns) {
  return naming_file(path, [&] { return read_table(path, columns); });
}

}  // namespace formats
