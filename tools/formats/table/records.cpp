#include <algorithm>

#include "table.hpp"

namespace formats::table {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_between_cells(char c) { return c == ',' || c == ';' || (c >= 0 && c <= ' '); }

/// Of the quoted cell that `text` starts with, or 0. Two quotes in a row stand for one.
std::size_t quoted_length(std::string_view text) {
  if (!text.starts_with('"')) return 0;
  std::size_t close = text.find('"', 1);
  while (close != npos && text.substr(close).starts_with("\"\"")) close = text.find('"', close + 2);
  if (close == npos) return 0;
  return close + 1 == text.size() || is_between_cells(text[close + 1]) ? close + 1 : 0;
}

/// A cell stops at one of `ends`. The `spaces` around it are dropped, so a run of them counts once.
std::size_t split_at(std::string_view text, std::string_view ends, std::string_view spaces,
                     Cells& cells) {
  const auto skip_spaces = [&] {
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  };
  cells.clear();
  for (bool more = true; more;) {
    skip_spaces();
    const std::size_t quoted = quoted_length(text);
    const std::size_t length = std::min(text.find_first_of(ends, quoted), text.size());
    const std::string_view cell = trimmed(text.substr(0, length));
    const bool is_quoted = quoted > 0 && quoted == cell.size();
    cells.push_back(is_quoted ? trimmed(cell.substr(1, quoted - 2)) : cell);
    text.remove_prefix(length);
    skip_spaces();
    more = !text.empty();
    if (more && ends.find(text.front()) != npos) text.remove_prefix(1);
  }
  const std::size_t count = cells.size();
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return count;
}

bool may_be_decimal(std::string_view cell) {
  return std::ranges::count(cell, ',') <= 1 && !cell.starts_with(',') && !cell.ends_with(',');
}

/// Whether `rest` is a comment. In "door #4,1,2,3" the cell is text, and the row goes on.
bool ends_row(std::string_view cell, std::string_view rest, bool is_last_cell) {
  const Cells before = Record{cell}.cells();
  const bool is_text = before.empty() || !std::ranges::all_of(before, is_number);
  const bool is_remark = rest.starts_with("# ") && !is_number(rest.substr(2, 1));
  return starts_comment(rest) && (is_last_cell || is_remark || !is_text);
}

}  // namespace

std::optional<Record> take_record(Lines& lines) {
  if (lines.unread().empty()) return std::nullopt;
  const std::string_view text = lines.unread();
  std::size_t end = lines.take_line().size();
  Record record{.text = {}, .is_comment = starts_comment(trimmed(text.substr(0, end)))};
  const std::size_t start = record.is_comment ? text.find('#') + 1 : 0;
  constexpr std::string_view ranks = " ,\t;";
  std::size_t cell = start;
  for (std::size_t i = start; i < end; ++i) {
    const char c = text[i];
    if (c == '"' && !record.is_comment && (i == 0 || is_between_cells(text[i - 1]))) {
      i += std::max<std::size_t>(quoted_length(text.substr(i)), 1) - 1;
      while (i >= end) {
        end = text.size() - lines.unread().size();
        end += lines.take_line().size();
      }
    } else if (c == '#' && i > start && blanks.find(text[i - 1]) != npos) {
      const std::string_view rest = text.substr(i, end - i);
      const char mark = record.separator;
      const std::size_t next =
          rest.find_first_of(mark == any_separator ? ",;\t" : std::string{mark});
      if (ends_row(text.substr(cell, i - cell), rest, next == npos)) end = i;
      i += std::min(next, rest.size()) - 1;
    } else if (c != ' ' && ranks.find(c) != npos) {
      if (ranks.find(c) > ranks.find(record.separator)) record.separator = c;
      cell = i + 1;
    }
  }
  record.text = text.substr(start, end - start);
  return record;
}

std::size_t Record::split(char at, Cells& cells) const {
  if (at != any_separator) return split_at(text, {&at, 1}, at == '\t' ? " " : blanks, cells);
  if (text.find('.') == npos) {
    const std::size_t count = split_at(text, "; \t\f\v", blanks, cells);
    if (cells.size() > 1 && std::ranges::all_of(cells, may_be_decimal)) return count;
  }
  return split_at(text, ",; \t\f\v", blanks, cells);
}

Cells Record::cells(char at) const {
  Cells found;
  split(at, found);
  return found;
}

bool Layout::split_row(const Record& row, Cells& cells) const {
  const auto fits = [&](char at) { return row.split(at, cells) >= width && cells.size() <= width; };
  // Other columns may hold text, with blanks and commas in it.
  if (separator != any_separator && width > columns.size()) return fits(separator);
  return fits(any_separator) || fits(row.separator) || fits(any_separator);
}

Cells Layout::pick(const Cells& cells) const {
  Cells picked;
  for (const std::size_t i : columns) picked.push_back(i < cells.size() ? cells[i] : "");
  return picked;
}

bool is_number(std::string_view cell) { return parse_number(with_point(cell)).has_value(); }

std::string with_point(std::string_view cell) {
  std::string text{cell};
  std::ranges::replace(text, ',', '.');
  return text;
}

}  // namespace formats::table
