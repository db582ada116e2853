#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace formats {

/// What a table's header says of a column. Either may be empty.
struct Heading {
  std::string name;
  std::string unit;  ///< From brackets after the name, or from a row of units.
};

/// Gets a heading for each column, and gives the indices of those to read.
using ChooseColumns = std::function<std::vector<std::size_t>(std::vector<Heading>)>;

/// Gets a row's numbers in the columns chosen, and its line.
using TakeRow = std::function<void(std::span<const double>, std::size_t)>;

/// Reads a table of two or more columns of numbers, in the forms that `read_rows` takes. Throws
/// FileError, also for a Refusal from the two functions.
void read_columns(const std::filesystem::path& path, const ChooseColumns& choose,
                  const TakeRow& take);

}  // namespace formats
