#pragma once

#include <cstddef>

#include "hal/launch/run.hpp"
#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {

struct PermuteVariant {
  Type index;
  std::size_t word_bytes = 0;  ///< Elements are moved in words of this size.
  std::size_t element_words = 0;
  std::size_t items = 1;  ///< For each work-item.
  bool is_short_scatter = false;

  bool operator==(const PermuteVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file(is_short_scatter ? "algorithms/permute/nvidia/short_scatter.kernel"
                                         : "algorithms/permute/permute.kernel"),
            {.defines = {{"Index", type_name(index)},
                         {"Word", word_name(word_bytes)},
                         {"WORDS", cat(element_words)},
                         {"ITEMS", cat(items)}}}};
  }
};

}  // namespace bifold::detail
