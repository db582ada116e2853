#include "columns.hpp"

#include <algorithm>

#include "file_bytes.hpp"
#include "table.hpp"

namespace formats::table {
namespace {

constexpr std::size_t most_table_bytes = std::size_t{256} << 20U;

std::size_t numbers_in(const Record& record) {
  return static_cast<std::size_t>(std::ranges::count_if(record.cells(), is_number));
}

bool is_blank_row(const Record& record) { return record.cells().empty(); }

/// Even a row that is mistyped must count as one, so that it is refused and not passed over. But a
/// title may have numbers too, and then words alone follow it.
bool starts_rows(const Record& record, Lines rest) {
  const Cells cells = record.cells();
  const std::size_t numbers = numbers_in(record);
  if (numbers == 0 || record.text.starts_with(",0,1")) return false;
  if (!record.is_comment && numbers == cells.size() && numbers > 1) return true;
  std::optional<Record> next = take_record(rest);
  while (next && is_blank_row(*next)) next = take_record(rest);
  if (next && numbers_in(*next) == 0) return false;
  const bool has_its_shape =
      next && next->separator == record.separator &&
      next->cells(record.separator).size() == record.cells(record.separator).size();
  // A spreadsheet's error, such as #N/A, looks like a comment.
  if (record.is_comment)
    return has_its_shape && record.separator != any_separator && !is_number(cells[0]) &&
           !record.text.starts_with(' ');
  return has_its_shape || (cells.size() > 1 && (is_number(cells[0]) || numbers > 1));
}

Heading heading_of(std::string_view cell) {
  const std::size_t open = cell.find_first_of("([");
  if (open == std::string_view::npos) return {std::string{cell}, {}};
  const std::string_view unit = cell.substr(open + 1, cell.find_first_of(")]", open) - open - 1);
  return {std::string{trimmed(cell.substr(0, open))}, std::string{trimmed(unit)}};
}

std::vector<Heading> headings_in(const Record& header) {
  const bool is_aligned = header.text.find("\t\t") != std::string_view::npos;
  const char separator = is_aligned ? any_separator : header.separator;
  std::vector<Heading> headings;
  for (const std::string_view cell : header.cells(separator)) {
    const Heading heading = heading_of(cell);
    // Blanks make a cell of the unit in "x (m)".
    const bool continues = separator == any_separator && heading.name.empty() &&
                           !headings.empty() && !headings.back().name.empty() &&
                           headings.back().unit.empty();
    if (continues) {
      headings.back().unit = heading.unit;
    } else {
      headings.push_back(heading);
    }
  }
  return headings;
}

/// The last line above the rows that has a cell for each column is the header, unless the one
/// before it has too and its own cells are those of a time's unit and of others.
std::vector<Heading> headings_above(const std::vector<Record>& lines, const Record& row) {
  Cells cells;
  const std::size_t widest = row.split(row.separator, cells);
  const std::size_t width = row.cells().size();
  std::vector<Heading> headings;
  for (const Record& line : lines) {
    std::vector<Heading> found = headings_in(line);
    // R quotes the rows' names, and gives their column none.
    if (row.text.starts_with('"') && found.size() + 1 == width)
      found.insert(found.begin(), Heading{});
    if (found.size() != width && (found.size() < cells.size() || found.size() > widest)) continue;
    const bool are_units =
        found.size() == headings.size() && std::ranges::any_of(found, [](const Heading& h) {
          const std::string word = lower_case(h.name.empty() ? h.unit : h.name);
          return word == "-" || word == "s" || word == "ms" || word == "us" || word == "min" ||
                 word.starts_with("sec");
        });
    if (!are_units) {
      if (!line.is_comment || headings.empty() || lines.back().is_comment)
        headings = std::move(found);
      continue;
    }
    for (std::size_t i = 0; i < found.size(); ++i)
      headings[i].unit = found[i].name.empty() ? found[i].unit : found[i].name;
  }
  if (headings.empty()) headings.resize(width);
  return headings;
}

void read_chosen(const std::filesystem::path& path, const ChooseColumns& choose,
                 const TakeRow& take) {
  std::error_code no_size;
  if (std::filesystem::file_size(path, no_size) > most_table_bytes && !no_size)
    refuse("the table has over 256 MiB");
  const std::string text = decode_text(read_file(path));
  Lines body{text};
  std::vector<Record> above;
  for (Lines lines = body; const std::optional<Record> record = take_record(lines); body = lines) {
    if (!starts_rows(*record, lines)) {
      if (above.size() == 10'000) break;
      above.push_back(*record);
      continue;
    }
    std::vector<Heading> headings = headings_above(above, *record);
    const Layout layout{headings.size(), choose(std::move(headings)), record->separator};
    read_body(body, layout, "", take);
    return;
  }
  refuse("expected rows of two or more numbers");
}

}  // namespace
}  // namespace formats::table

void formats::read_columns(const std::filesystem::path& path, const ChooseColumns& choose,
                           const TakeRow& take) {
  naming_file(path, [&] { table::read_chosen(path, choose, take); });
}
