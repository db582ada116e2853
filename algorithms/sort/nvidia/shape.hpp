#pragma once

#include <string_view>

#include "algorithms/sort/radix.hpp"
#include "algorithms/sort/tuning.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

/// The program at `path`, with what tile.kernel and bin_scan.kernel need. Its registers are limited
/// so that a multiprocessor holds the shape's resident groups.
inline ProgramSpec shaped_sort_spec(std::string_view path, const RadixTypes& types,
                                    const SortShape& shape, std::size_t count_bytes = 4) {
  ProgramSpec spec = radix_spec(path, types, nvidia_sort_tuning::digit_bits);
  spec.define({{"THREADS", cat(shape.threads)},
               {"ITEMS", cat(shape.items)},
               {"RESIDENT", cat(shape.resident)},
               {"Count", word_name(count_bytes)}});
  spec.max_registers = registers_for(shape.threads * shape.resident);
  return spec;
}

}  // namespace bifold::detail
