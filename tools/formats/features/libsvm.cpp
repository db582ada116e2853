#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>
#include <utility>

#include "libsvm.hpp"
#include "lines.hpp"

namespace formats {
namespace {

constexpr const char* weighted = "the line seems to start with label:weight; write a plain label";

struct Entry {
  std::uint32_t index = 0;
  float value = 0;
};

/// Takes the words at the start of `text` that are spelt as programs write them, which is nearly
/// all of a file, in one pass.
void take_plain_entries(std::string_view& text, std::vector<Entry>& entries) {
  const char* const last = text.data() + text.size();
  while (!text.empty()) {
    Entry entry;
    const auto [colon, bad_index] = std::from_chars(text.data(), last, entry.index);
    if (bad_index != std::errc{} || colon == last || *colon != ':') return;
    const auto [end, bad_value] = std::from_chars(colon + 1, last, entry.value);
    if (bad_value != std::errc{} || !std::isfinite(entry.value)) return;
    if (end != last && *end != ' ' && *end != '\t') return;
    entries.push_back(entry);
    text = {end == last ? last : end + 1, last};
  }
}

/// SVMlight lets a comment start within a word too.
std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  text = trimmed(text.substr(word.size()));

  // Where a number is due, a # starts a spreadsheet's error.
  const std::size_t mark = word.find('#');
  if (mark == std::string_view::npos || mark == 0 || word[mark - 1] == ':') return word;
  text = {};
  return word.substr(0, mark);
}

/// Labels are not kept, but a line of words must not pass for an empty row.
void check_labels(const Lines& lines, std::string_view word) {
  for (std::string_view rest = word; !rest.empty();) {
    const std::string_view label = rest.substr(0, rest.find(','));
    if (!parse_number(label))
      lines.fail(excerpt(word), " is neither a numeric label nor index:value");
    rest.remove_prefix(std::min(label.size() + 1, rest.size()));
  }
}

/// Nothing for a `qid`. A value that is padded with blanks is taken from the `rest` of the line.
std::optional<Entry> entry_of(const Lines& lines, std::string_view word, std::string_view& rest) {
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos || colon == 0 || (word.ends_with(':') && rest.empty()))
    lines.fail("expected index:value, but found ", excerpt(word));
  const std::string_view name = word.substr(0, colon);
  const std::string_view number =
      colon + 1 < word.size() ? word.substr(colon + 1) : take_word(rest);
  if (lower_case(name) == "qid") {
    static_cast<void>(lines.to_integer(number));
    return std::nullopt;
  }

  const std::int64_t index = lines.to_integer(name);
  if (!std::in_range<std::uint32_t>(index))
    lines.fail("the index ", excerpt(name), " is not a whole number from 0 to 4294967295");
  const auto value = static_cast<float>(lines.to_number(number));
  if (!std::isfinite(value)) lines.fail("the value in ", excerpt(word), " is not finite");
  return Entry{static_cast<std::uint32_t>(index), value};
}

/// Says whether the line has a label.
bool read_entries(const Lines& lines, std::vector<Entry>& entries) {
  entries.clear();
  bool has_label = false;
  bool label_may_follow = true;
  for (std::string_view text = lines.rest(); take_plain_entries(text, entries), !text.empty();) {
    const std::string_view word = take_word(text);
    if (label_may_follow && entries.empty() && word.find(':') == std::string_view::npos) {
      check_labels(lines, word);
      has_label = true;
      label_may_follow = word.ends_with(',');
    } else {
      if (!has_label && entries.size() == 1 && word.starts_with("qid:")) lines.fail(weighted);
      if (const std::optional<Entry> entry = entry_of(lines, word, text)) entries.push_back(*entry);
      label_may_follow = false;
    }
  }
  return has_label;
}

bool ascend(std::span<const Entry> entries) {
  return std::ranges::adjacent_find(entries, std::greater_equal{}, &Entry::index) == entries.end();
}

/// Multi-label data sets start with a line that counts their rows, columns and labels.
std::optional<std::int64_t> take_row_count(Lines& lines) {
  static const std::regex counts{R"(\d{1,18}\s{1,9}\d{1,18}\s{1,9}\d{1,18})"};
  Lines first = lines;
  if (!first.next() || !std::regex_match(std::string{first.rest()}, counts)) return std::nullopt;
  lines = first;
  return lines.to_integer(lines.word("the count of rows"));
}

}  // namespace

SparseFeatures read_libsvm(std::string_view text) {
  SparseFeatures rows;
  const auto most_entries = static_cast<std::size_t>(std::ranges::count(text, ':'));
  rows.columns.reserve(most_entries);
  rows.values.reserve(most_entries);

  bool has_entries = false;
  bool is_shuffled = false;
  std::size_t weighted_line = 0;
  std::vector<Entry> entries;
  Lines lines{text};
  const std::optional<std::int64_t> claimed = take_row_count(lines);
  while (lines.next()) {
    const bool has_label = read_entries(lines, entries);
    if (!ascend(entries)) {
      // XGBoost's label:weight looks like an entry, but is the only one that is out of order.
      is_shuffled = is_shuffled || has_label || !ascend(std::span{entries}.subspan(1));
      if (weighted_line == 0 && entries.size() > 2) weighted_line = lines.number();
      std::ranges::sort(entries, {}, &Entry::index);
      const auto repeat = std::ranges::adjacent_find(entries, {}, &Entry::index);
      if (repeat != entries.end()) lines.fail("the index ", repeat->index, " is repeated");
    }
    has_entries = has_entries || !entries.empty();
    for (const auto [index, value] : entries) {
      if (value == 0) continue;
      rows.columns.push_back(index);
      rows.values.push_back(value);
    }
    rows.offsets.push_back(rows.values.size());
  }
  if (weighted_line != 0 && !is_shuffled) refuse_line(weighted_line, weighted);
  const std::int64_t held = std::ssize(rows.offsets) - 1;
  // The lines of a CSV file look like lists of labels.
  if (!has_entries && held > 0) refuse("no line has an index:value; save a table as .npy");
  if (claimed && *claimed != held)
    refuse("the first line claims ", *claimed, " rows, but the file holds ", held);
  return rows;
}

}  // namespace formats
