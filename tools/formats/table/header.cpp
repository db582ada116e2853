#include <algorithm>
#include <map>
#include <numeric>
#include <regex>
#include <span>
#include <utility>

#include "table.hpp"

namespace formats::table {
namespace {

using Row = std::optional<Record>;

/// By its start, for std::regex recurses on each character.
bool matches(std::string_view cell, const std::regex& pattern) {
  return std::regex_match(lower_case(cell.substr(0, 64)), pattern);
}

Cells cells_of(const Record& record, char separator = any_separator) {
  Cells cells;
  record.split(separator, cells);
  return cells;
}

/// The last `columns` of a row.
Layout file_order(std::size_t width, std::size_t columns, char separator) {
  Layout layout{width, std::vector<std::size_t>(columns), separator};
  std::iota(layout.columns.begin(), layout.columns.end(), width - columns);
  return layout;
}

/// As pandas names the columns of a plain array.
bool is_numbering(const Record& record) {
  static const std::regex numbering{R"(([,;\t])0\1[1]\1[2](\1[3]\1[4]\1[5])?)"};
  return matches(record.text, numbering);
}

Row first_row(Lines lines, std::size_t columns) {
  const auto is_number = [](auto cell) { return parse_number(with_point(cell)).has_value(); };
  while (const Row record = take_record(lines)) {
    if (!record->is_comment && !is_numbering(*record) &&
        std::cmp_greater_equal(std::ranges::count_if(cells_of(*record), is_number), columns))
      return record;
  }
  return std::nullopt;
}

/// A mistyped number, a missing one or a spreadsheet's error must not make a title of its row.
bool are_words(const Cells& cells) {
  static const std::regex number{R"([-+.#0-9].*|na|n/a|nan|inf|null|none|missing|\?)"};
  const bool repeats = cells.size() > 2 && std::ranges::count(cells, cells[0]) == std::ssize(cells);
  return !cells.empty() && !repeats &&
         std::ranges::none_of(cells, [](auto cell) { return matches(cell, number); });
}

bool is_title(const Record& record, const Row& row) {
  return are_words(cells_of(record)) || is_numbering(record) ||
         (row && are_words(cells_of(record, row->separator)));
}

bool is_units(const Record& record) {
  static const std::regex unit{R"([(\[].*[)\]]|(n|u|µ|m|c|k)?m|in|ft|met(er|re)s?)"};
  Cells cells = cells_of(record);
  std::erase_if(cells, [](auto cell) { return cell.empty() || cell == "-"; });
  return !cells.empty() && std::ranges::all_of(cells, [](auto c) { return matches(c, unit); });
}

/// In lower case, with no unit in brackets, and short enough to search.
std::string plain(std::string_view name) {
  name = name.substr(name.starts_with("//") ? 2 : 0, 64);
  return lower_case(trimmed(name.substr(0, name.find_first_of("([\r\n", 1))));
}

/// Three columns whose names differ only in the axis, such as pos_x, pos_y and pos_z.
struct Vector {
  std::vector<std::size_t> columns;
  int rank;  ///< Negative for a position, positive for a direction, and 0 if the names do not tell.
};

/// `stem` is a name without its axis.
int rank_of(const std::string& stem) {
  static const std::regex direction{R"(dir|norm|vec|vel|(^|[^a-z])(d|rd|n|v)($|[^a-z]))"};
  static const std::regex origin{R"(orig|pos|start|(^|[^a-z])(o|ro)($|[^a-z]))"};
  static const std::regex bare{R"([^a-z]*(p|point|[mck]?m)?[^a-z]*)"};
  if (std::regex_search(stem, direction)) return 1;
  if (std::regex_search(stem, origin)) return -2;
  return std::regex_match(stem, bare) ? -1 : 0;
}

/// In the order of the file.
std::vector<Vector> vectors_in(const Cells& names) {
  std::multimap<std::string, std::size_t> unused;
  for (std::size_t i = 0; i < names.size(); ++i) unused.emplace(plain(names[i]), i);
  std::vector<Vector> vectors;
  const auto take = [&](const std::array<std::string, 3>& wanted, const std::string& stem) {
    if (!std::ranges::all_of(wanted, [&](auto& name) { return unused.contains(name); })) return;
    vectors.push_back({{}, rank_of(stem)});
    for (const std::string& name : wanted)
      vectors.back().columns.push_back(unused.extract(unused.lower_bound(name)).mapped());
  };
  for (const std::string_view given : names) {
    const std::string name = plain(given);
    for (std::size_t at = 0; (at = name.find('x', at)) != std::string::npos; ++at) {
      const auto with = [&](const char* axis) { return std::string{name}.replace(at, 1, axis); };
      take({name, with("y"), with("z")}, with(" "));
    }
    if (name == "easting") take({name, "northing", "elevation"}, "position");
    if (name == "u") take({name, "v", "w"}, "direction");
    if (name == "i") take({name, "j", "k"}, "direction");
  }
  return vectors;
}

/// Where a point's 3 columns are, or a ray's 6. Empty unless the names make that clear.
std::vector<std::size_t> columns_named(const Cells& names, std::size_t columns) {
  const std::vector<Vector> vectors = vectors_in(names);
  const std::size_t wanted = columns / 3;
  if (vectors.size() < wanted) return {};
  const auto is_only = [&](const Vector& one) {
    return vectors.size() == wanted || std::ranges::count(vectors, one.rank, &Vector::rank) == 1;
  };
  const auto [position, direction] = std::ranges::minmax(vectors, {}, &Vector::rank);
  if (!is_only(position) || (position.rank > 0 && names.size() > columns)) return {};
  if (wanted == 1) return position.columns;
  if (!is_only(direction) || (direction.rank < 1 && vectors.size() > wanted)) return {};
  std::vector<std::size_t> found = position.columns;
  found.insert(found.end(), direction.columns.begin(), direction.columns.end());
  return found;
}

/// Whether names that are not clear at least allow that their columns are x, y and z in turn.
bool allow_file_order(std::span<const std::string_view> names) {
  static const std::regex axis{R"((?:^|[^a-z])[a-z]?([xyz])(?:$|[^a-z]))"};
  int axes = 0;
  bool in_order = true;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = plain(names[i]);
    if (name.empty()) return false;
    if (std::smatch found; std::regex_search(name, found, axis)) {
      ++axes;
      in_order = in_order && found.str(1)[0] == "xyz"[i % 3];
    }
  }
  return in_order || axes < 2;
}

Cells names_in(const Record& header, char separator, const Row& row) {
  Cells names = cells_of(header, separator);
  // Blanks make cells of the unit in "x (m)", and of the first word in "# columns: x y z".
  static const std::regex no_name{R"([(\[].*|.*:)"};
  if (separator == any_separator) std::erase_if(names, [](auto n) { return matches(n, no_name); });
  // R quotes the rows' names, and gives their column none.
  if (row && row->text.starts_with('"') && !row->text.ends_with('"') &&
      cells_of(*row, separator).size() == names.size() + 1)
    names.insert(names.begin(), "");
  return names;
}

/// Nothing unless `header` names the axes of a table that starts with `row`.
std::optional<Layout> named_layout(const Record& header, const Row& row, std::size_t columns) {
  std::optional<Layout> misfit;
  const bool is_aligned = header.text.find("\t\t") != std::string_view::npos;
  for (const char separator : {is_aligned ? any_separator : header.separator,
                               is_aligned ? header.separator : any_separator}) {
    const Cells names = names_in(header, separator, row);
    Layout layout{names.size(), columns_named(names, columns), separator};
    if (layout.columns.empty()) continue;
    if (Cells cells; !row || layout.split_row(*row, cells)) return layout;
    // "Points as x y z" is a title. With any other misfit the rows are at fault.
    const bool is_prose = separator == any_separator && std::ranges::is_sorted(layout.columns);
    if (!misfit && !is_prose && !header.is_comment) misfit = layout;
  }
  return misfit;
}

/// For a header that does not name the axes, which `lines` has just read. Nothing for a title.
std::optional<Layout> unnamed_layout(const Lines& lines, const Record& header, const Row& row,
                                     std::size_t columns) {
  static const std::regex index{R"(|id|index|no\.?|nr\.?|row)"};
  const Cells names = names_in(header, header.separator, row);
  const bool has_index = names.size() == columns + 1 && matches(names[0], index) &&
                         !(row && cells_of(*row, header.separator)[0].empty());
  if (names.size() != columns && !has_index) {
    if (!row || is_numbering(header)) lines.fail("expected rows of numbers, but found only words");
    return std::nullopt;
  }
  if (!allow_file_order(std::span{names}.last(columns)))
    lines.fail("the header does not tell the axes; ", advice_on_names(columns));
  return file_order(names.size(), columns, header.separator);
}

}  // namespace

bool Layout::split_row(const Record& row, Cells& cells) const {
  const auto fits = [&](char at) { return row.split(at, cells) >= width && cells.size() <= width; };
  // Other columns may hold text, with blanks and commas in it.
  if (separator != any_separator && width > columns.size()) return fits(separator);
  return fits(any_separator) || fits(row.separator) || fits(any_separator);
}

Layout read_layout(Lines& body, std::size_t columns) {
  const Row row = first_row(body, columns);
  Layout layout = file_order(columns, columns, row ? row->separator : any_separator);
  bool is_named = false;
  bool may_be_data = false;  // of a line since `body`, until a header shows that it is a title
  std::optional<std::pair<Lines, Record>> unnamed;
  Lines lines = body;
  for (Row record;
       (record = take_record(lines)) && !(row && row->text.data() == record->text.data());) {
    const std::optional<Layout> named = named_layout(*record, row, columns);
    if (named && !(is_named && record->is_comment)) layout = *named;
    if (record->is_comment || trimmed(record->text).empty()) continue;
    if (named) {
      // If the names repeat, only the line above tells the origin from the direction.
      const Cells names = names_in(*record, layout.separator, row);
      if (columns == 6 && body.number() > 0 && names[layout.columns[0]] == names[layout.columns[3]])
        lines.fail("the header repeats its names; ", advice_on_names(columns));
      is_named = true;
      may_be_data = false;
    } else if (!is_units(*record)) {
      may_be_data = may_be_data || is_named || !is_title(*record, row);
      if (!may_be_data) unnamed.emplace(lines, *record);
    }
    if (!may_be_data) body = lines;
  }
  if (is_named || !unnamed || (may_be_data && !row)) return layout;
  return unnamed_layout(unnamed->first, unnamed->second, row, columns).value_or(layout);
}

}  // namespace formats::table
