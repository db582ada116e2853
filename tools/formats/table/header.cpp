#include <algorithm>
#include <map>
#include <numeric>
#include <regex>

#include "table.hpp"

namespace formats::table {
namespace {

using Row = std::optional<Record>;

/// By its start, for std::regex recurses on each character.
bool matches(std::string_view cell, const std::regex& pattern) {
  return std::regex_match(lower_case(cell.substr(0, 64)), pattern);
}

/// In lower case, with no unit in brackets, and short enough to search.
std::string plain(std::string_view name) {
  name = name.substr(name.starts_with("//") ? 2 : 0, 64);
  return lower_case(trimmed(name.substr(0, name.find_first_of("([\r\n", 1))));
}

/// Negative for a position, positive for a direction, and 0 if the name does not tell.
int rank_of(const std::string& name) {
  static const std::regex direction{R"(dir|norm|vec|vel|(^|[^a-z])(d|rd|n|v)($|[^a-z]))"};
  static const std::regex origin{R"(orig|pos|start|(^|[^a-z])(o|ro)($|[^a-z]))"};
  static const std::regex bare{R"([^a-z]*([pxyz]|point|[mck]?m)?[^a-z]*)"};
  if (std::regex_search(name, direction)) return 1;
  if (std::regex_search(name, origin)) return -2;
  return std::regex_match(name, bare) ? -1 : 0;
}

/// Triples of columns whose names differ only in the axis, such as pos_x, pos_y and pos_z, by rank.
using Vectors = std::multimap<int, std::vector<std::size_t>>;

Vectors vectors_in(const Cells& names) {
  std::multimap<std::string, std::size_t> unused;
  for (std::size_t i = 0; i < names.size(); ++i) unused.emplace(plain(names[i]), i);
  Vectors vectors;
  const auto take = [&](const std::array<std::string, 3>& wanted, const std::string& stem) {
    if (!std::ranges::all_of(wanted, [&](auto& name) { return unused.contains(name); })) return;
    std::vector<std::size_t>& columns = vectors.insert({rank_of(stem), {}})->second;
    for (const std::string& name : wanted)
      columns.push_back(unused.extract(unused.lower_bound(name)).mapped());
  };
  for (const std::string_view given : names) {
    const std::string name = plain(given);
    for (std::size_t at = 0; (at = name.find('x', at)) != std::string::npos; ++at) {
      const auto with = [&](const char* axis) { return std::string{name}.replace(at, 1, axis); };
      take({name, with("y"), with("z")}, with(" "));
    }
  }
  for (const char* up : {"z", "elevation", "elev", "height", "h"}) {
    take({"easting", "northing", up}, "position");
    take({"e", "n", up}, "");
  }
  take({"u", "v", "w"}, "direction");
  take({"i", "j", "k"}, "direction");
  return vectors;
}

/// Where a point's 3 columns are, or a ray's 6. Empty unless the names make that clear.
std::vector<std::size_t> columns_named(const Cells& names, std::size_t columns) {
  const Vectors vectors = vectors_in(names);
  if (vectors.size() < columns / 3) return {};
  auto [least, found] = *vectors.begin();
  const auto& [most, direction] = *vectors.rbegin();
  if (vectors.count(least) > 1 || (least > 0 && names.size() > columns)) return {};
  if (columns == 3) return found;
  // A second triple may as well be the ray's end, unless it is x, y, z beside a named origin.
  const bool is_bare = vectors.size() == 2 && plain(names[direction[0]]) == "x";
  if (vectors.count(most) > 1 || (most < 1 && !is_bare)) return {};
  found.insert(found.end(), direction.begin(), direction.end());
  return found;
}

/// Whether names that are not clear at least allow that their columns are x, y and z in turn.
/// One sign against it does not count where the names `may_be_prose`.
bool allow_file_order(const Cells& cells, bool may_be_prose) {
  static const std::regex axis{
      "(?:^|[^a-z])(?:(x|east|easting|lon|lng|longitude)|(y|north|northing|lat|latitude)|"
      "(z|height|elev|elevation|alt|altitude))(?![a-z])"};
  static const std::regex end{R"((^|[^a-z])(end|stop|target|dest|to[^a-z]))"};
  std::vector<bool> signs;  // true where a name is in its place
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string name = plain(cells[i]);
    if (name.empty()) return false;
    if (std::smatch m; std::regex_search(name, m, axis)) signs.push_back(m[1 + (i % 3)].matched);
    for (std::size_t j = i - (i % 3); j < i - (i % 3) + 3; ++j) {
      // Two names may differ in just one letter or digit, as posy and posx do.
      const std::string other = plain(cells[j]);
      const auto [own, its] = std::ranges::mismatch(name, other);
      if (own == name.end() || its == other.end() ||
          !std::equal(own + 1, name.end(), its + 1, other.end()))
        continue;
      if (std::min(*own, *its) >= 'x') signs.push_back(*own == "xyz"[i % 3]);
      if (std::max(*own, *its) <= '9') signs.push_back((*own < *its) == (i < j));
    }
    if (i >= 3 && (rank_of(plain(cells[i - 3])) > rank_of(name) || std::regex_search(name, end)))
      signs.push_back(false);
  }
  return std::ranges::count(signs, false) == 0 || (may_be_prose && signs.size() < 2);
}

/// The last `columns` of a row.
Layout file_order(std::size_t width, std::size_t columns, char separator) {
  Layout layout{width, std::vector<std::size_t>(columns), separator};
  std::iota(layout.columns.begin(), layout.columns.end(), width - columns);
  return layout;
}

/// As pandas names the columns of a plain array: 0,1,2, with or without an index.
bool is_numbering(const Record& record, bool has_index = true) {
  static const std::regex numbering{R"([,;\t]?0([,;\t])1\1[2](\1[3]\1[4]\1[5])?)"};
  return record.text.starts_with('0') != has_index && matches(record.text, numbering);
}

/// The first line with enough numbers, unless it is a title: it has words too, and a header of
/// another width follows within the first 100 lines.
Row first_row(Lines lines, std::size_t columns) {
  Row row;
  for (Row record; (record = take_record(lines)) && !(row && lines.number() > 100);) {
    if (record->is_comment || is_numbering(*record)) continue;
    const Cells cells = record->cells();
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_number));
    if (numbers >= columns && !row) row = record;
    if (numbers >= columns && numbers == cells.size()) break;
    if (!row || columns_named(cells, columns).empty()) continue;
    if (row->cells(record->separator).size() == record->cells(record->separator).size()) break;
    row.reset();
  }
  return row;
}

/// A mistyped number, a missing one or a spreadsheet's error must not make a title of its row.
bool are_words(const Cells& cells) {
  static const std::regex number{
      R"([-+.#\d].*|[^a-z]{1,3}[\d.,]+\W?|n/?a|nan|inf|null|none|missing|\?)"};
  const bool repeats = cells.size() > 2 && std::ranges::count(cells, cells[0]) == std::ssize(cells);
  return !cells.empty() && !repeats &&
         std::ranges::none_of(cells, [](auto cell) { return matches(cell, number); });
}

bool is_units(const Record& record, const Layout& layout) {
  static const std::regex unit{
      R"([(\[]?(([numckµμ]*m|[a-z]*met(er|re)s?|in|inch(es)?|ft|feet|px|deg)(/s)?|-?)[)\]]?)"};
  Cells cells;
  if (layout.split_row(record, cells)) cells = layout.pick(cells);
  std::erase_if(cells, [](auto cell) { return cell.empty() || cell == "-"; });
  return !cells.empty() && std::ranges::all_of(cells, [](auto c) { return matches(c, unit); });
}

Cells names_in(const Record& header, char separator, const Row& row) {
  Cells names = header.cells(separator);
  // Blanks make cells of the unit in "x (m)", and of the first word in "# columns: x y z".
  static const std::regex no_name{R"([(\[].*|.*:)"};
  if (separator == any_separator) std::erase_if(names, [](auto n) { return matches(n, no_name); });
  // R quotes the rows' names, and gives their column none.
  if (row && row->text.starts_with('"') && !row->text.ends_with('"') &&
      row->cells(separator).size() == names.size() + 1)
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

/// What the lines above a table's first `row` have told so far.
struct Preamble {
  Row row;
  std::size_t columns;
  Layout layout = file_order(columns, columns, row ? row->separator : any_separator);
  bool is_named = false;
  bool has_header = false;       // that names the axes, and is no comment
  bool may_be_data = false;      // of a line so far, until a header shows that it is a title
  std::size_t unclear_line = 0;  // of a header that forbids the order of the file

  /// For words that name no axes. They are a header if there is one for each column.
  void take_words(const Record& record, std::size_t line, bool is_first) {
    static const std::regex index{R"(|id|index|no\.?|nr\.?|row)"};
    const Cells names = names_in(record, record.separator, row);
    const bool has_index = names.size() == columns + 1 && matches(names[0], index) &&
                           !(row && row->text.starts_with(record.separator) && names[0].empty());
    if (may_be_data || (names.size() != columns && !has_index)) {
      if (!record.is_comment && (!row || is_numbering(record))) unclear_line = line;
      return;
    }
    const Layout in_turn = file_order(names.size(), columns, record.separator);
    const Cells own = in_turn.pick(names);
    // Two triples may be a ray's ends. If their names repeat, a line above may tell their order.
    const bool is_clear =
        allow_file_order(own, record.is_comment || record.separator == any_separator) &&
        (columns == 3 || vectors_in(own).size() < 2 || (own[0] == own[3] && is_first));
    if (!is_clear && !(record.is_comment && is_named)) unclear_line = line;
    if (!is_named && !record.is_comment) layout = in_turn;
  }

  /// Says whether the rows start after it. What may be data is left for their reader to refuse.
  bool take(const Record& record, std::size_t line, bool is_first) {
    const bool is_comment = record.is_comment;
    const bool is_title = are_words(record.cells()) || is_numbering(record) ||
                          (row && are_words(record.cells(row->separator)));
    const std::optional<Layout> named = named_layout(record, row, columns);
    if (named && !(has_header && (is_comment || may_be_data))) {
      *this = {row, columns, *named, true, !is_comment, may_be_data && is_comment};
    } else if (!is_units(record, layout)) {
      if (has_header || !(is_title || (is_comment && record.text.starts_with(' ')))) {
        may_be_data = may_be_data || !is_comment;
        return false;
      }
      if (is_title) take_words(record, line, is_first);
    }
    return !may_be_data;
  }
};

}  // namespace

Layout read_layout(Lines& body, std::size_t columns) {
  const Row row = first_row(body, columns);
  Preamble seen{row, columns};
  Lines lines = body;
  while (const Row record = take_record(lines)) {
    if (row && row->text.data() == record->text.data()) break;
    if (!trimmed(record->text).empty() && seen.take(*record, lines.number(), body.number() == 0))
      body = lines;
  }
  const std::string advice = advice_on_names(columns);
  const char* const cause = row ? "the header does not tell the axes" : "expected rows of numbers";
  if (seen.unclear_line != 0 && (row || !seen.may_be_data))
    refuse_line(seen.unclear_line, cause, "; ", advice);
  if (row && body.number() == 0 && is_numbering(*row, false) &&
      lines.unread().find_first_of(row->separator == ',' ? "." : ".,") != std::string::npos)
    lines.fail("this may be a row or pandas' header; ", advice);
  return seen.layout;
}

}  // namespace formats::table
