#pragma once

#include <cstddef>

#include "hal/launch/run.hpp"
#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {

struct SearchVariant {
  Type key;
  std::size_t index_bytes = 0;
  std::size_t pivots = 0;  ///< Keys that each group holds in local memory.

  bool operator==(const SearchVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {
        kernel_file("algorithms/search/search.kernel"),
        {.defines = {
             {"Key", type_name(key)}, {"Index", word_name(index_bytes)}, {"PIVOTS", cat(pivots)}}}};
  }
};

}  // namespace bifold::detail
