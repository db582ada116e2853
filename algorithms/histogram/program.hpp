#pragma once

#include <cstddef>
#include <cstdint>

#include "algorithms/histogram/tuning.hpp"
#include "hal/launch/run.hpp"
#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {

/// How a value finds its bin. The numbers are those of bins.kernel, which explains each rule.
enum class BinRule : std::uint8_t { index, shift, division, floats };

struct HistogramVariant {
  Type value;
  Type bound;
  BinRule rule = BinRule::index;
  std::size_t count_bytes = 0;
  bool privatized = false;     ///< Whether each group counts in local memory first.
  bool serial_groups = false;  ///< Whether a group is one work-item, which needs no local atomics.

  bool operator==(const HistogramVariant&) const = default;
  [[nodiscard]] histogram_tuning::Shape shape() const noexcept {
    return rule == BinRule::floats ? histogram_tuning::for_floats : histogram_tuning::for_integers;
  }
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/histogram/histogram.kernel"),
            {.defines = {{"Value", type_name(value)},
                         {"Bound", type_name(bound)},
                         {"BOUND_BITS", cat(8 * bound.size)},
                         {"RULE", cat(static_cast<int>(rule))},
                         {"COUNT_WORDS", cat(count_bytes / 4)},
                         {"PRIVATIZED", privatized ? "1" : "0"},
                         {"SERIAL_GROUPS", serial_groups ? "1" : "0"},
                         {"THREADS", cat(histogram_tuning::group_size)},
                         {"PACKS_AT_ONCE", cat(shape().packs_at_once)},
                         {"RESIDENT", cat(shape().resident)}}},
            registers_for(histogram_tuning::group_size * shape().resident)};
  }
};

}  // namespace bifold::detail
