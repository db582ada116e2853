#include "matrix_market.hpp"

#include "line_reader.hpp"
#include "parse.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <locale>
#include <optional>
#include <string_view>
#include <vector>

namespace {

struct Header {
  bool dense = false;  ///< Every value is listed, column by column, with no indices.
  bool integer = false;
  bool symmetric = false;
  u32 rows = 0;
  u64 entries = 0;
};

std::string lower_case(std::string_view word) {
  std::string lower{word};
  for (char& c : lower) c = std::tolower(c, std::locale::classic());
  return lower;
}

/// Skips blank lines and comments. False at the end of the file.
bool next_data_line(LineReader& reader) {
  while (reader.next_line()) {
    if (!reader.rest().empty() && !reader.rest().starts_with('%')) return true;
  }
  return false;
}

std::string read_keyword(LineReader& reader, std::string_view what,
                         std::initializer_list<std::string_view> supported) {
  const std::string word = lower_case(reader.word(what));
  std::string choices;
  for (const std::string_view choice : supported) {
    if (word == choice) return word;
    choices.append(choices.empty() ? "" : " or ").append(choice);
  }
  reader.fail("unsupported ", what, " ", excerpt(word), ": expected ", choices);
}

u64 read_integer(LineReader& reader, std::string_view what, u64 low, u64 high) {
  const std::string_view word = reader.word(what);
  const std::optional<u64> value = parse<u64>(word);
  if (!value || *value < low || *value > high) {
    reader.fail("the ", what, " ", excerpt(word), " is not an integer in the range ", low, " to ",
                high);
  }
  return *value;
}

f64 read_value(LineReader& reader, bool integer) {
  const std::string_view word = reader.word("value");
  // Fortran writes 1.5D+03, and 0.1-100.
  std::string spelling{word};
  std::ranges::replace_if(spelling, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  const std::size_t sign = spelling.find_last_of("+-");
  if (sign != std::string::npos && spelling.find('.') < sign && sign + 4 == spelling.size() &&
      spelling.find_first_of("eE") == std::string::npos)
    spelling.insert(sign, "e");
  const std::optional<f64> value = parse<f64>(spelling);
  if (!value || !std::isfinite(*value)) {
    reader.fail("the value ", excerpt(word), " is not a finite number in the range of a double");
  }
  if (integer && *value != std::trunc(*value)) {
    reader.fail("the value ", excerpt(word), " has a fraction, but the banner says integer");
  }
  return *value;
}

Header read_header(LineReader& reader) {
  do {
    if (!reader.next_line()) reader.fail("the file is empty");
  } while (reader.rest().empty());
  const std::string_view banner = reader.word("banner");
  // printf turns the two percent signs into one.
  if (lower_case(banner) != "%%matrixmarket" && lower_case(banner) != "%matrixmarket") {
    reader.fail("expected the banner %%MatrixMarket, but found ", excerpt(banner));
  }

  Header header;
  read_keyword(reader, "object", {"matrix"});
  header.dense = read_keyword(reader, "format", {"coordinate", "array"}) == "array";
  header.integer = read_keyword(reader, "field", {"real", "double", "integer"}) == "integer";
  // A real Hermitian matrix is a symmetric one.
  header.symmetric =
      read_keyword(reader, "symmetry", {"general", "symmetric", "hermitian"}) != "general";
  reader.expect_end();

  if (!next_data_line(reader)) reader.fail("the file ends before its size line");
  header.rows = static_cast<u32>(read_integer(reader, "row count", 1, max_entries));
  const u64 columns = read_integer(reader, "column count", 1, max_entries);
  if (header.dense) {
    if (header.rows * columns > max_entries)
      reader.fail("the array has over ", max_entries, " values");
    header.entries = header.symmetric ? header.rows * (columns + 1) / 2 : header.rows * columns;
  } else {
    header.entries =
        read_integer(reader, "entry count", 0, max_entries / (header.symmetric ? 2 : 1));
  }
  reader.expect_end();
  if (columns != header.rows)
    reader.fail("the matrix is not square: ", header.rows, " x ", columns);
  return header;
}

}  // namespace

Triplets read_matrix_market(bf::Queue& queue, const std::string& path) {
  LineReader reader{path};
  const auto [dense, integer, symmetric, rows, entries] = read_header(reader);

  // Nothing is reserved, because the size line may lie.
  std::vector<u64> keys;
  std::vector<f64> values;
  std::optional<bool> lower_triangle;
  u64 row = 0;
  u64 column = 0;
  for (u64 done = 0; done < entries; ++done) {
    if (!next_data_line(reader)) {
      reader.fail("too few entries: the file ends after ", done, " of ", entries);
    }
    if (!dense) {
      row = read_integer(reader, "row index", 1, rows) - 1;
      column = read_integer(reader, "column index", 1, rows) - 1;
    } else if (done > 0 && ++row == rows) {
      ++column;
      row = symmetric ? column : 0;
    }
    const f64 value = read_value(reader, integer);
    reader.expect_end();
    if (dense && value == 0) continue;

    keys.push_back(row * rows + column);
    values.push_back(value);
    if (!symmetric || row == column) continue;

    // Mirroring a file that lists both triangles would silently double them.
    if (!lower_triangle) lower_triangle = row > column;
    if (*lower_triangle != (row > column)) {
      reader.fail(
          "entries on both sides of the diagonal: list one triangle, or make the banner say "
          "general");
    }
    keys.push_back(column * rows + row);
    values.push_back(value);
  }
  if (next_data_line(reader)) reader.fail("too many entries: the size line says ", entries);
  return {rows, {0, rows}, bf::to_device(queue, keys), bf::to_device(queue, values)};
}
