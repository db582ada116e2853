#pragma once

// The host's side of packing.kernel.

#include <algorithm>
#include <cstddef>

#include "algorithms/segmented/dispatch.hpp"
#include "algorithms/segmented/portable/tuning.hpp"
#include "hal/scan/portable/group.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

struct TeamShape {
  PortableGroup group;
  std::size_t items = 0;
  std::size_t offset_bytes = 0;

  bool operator==(const TeamShape&) const = default;

  [[nodiscard]] std::size_t tile() const noexcept { return group.threads * items; }

  void define_in(ProgramSpec& program) const {
    group.define_in(program, portable_segment_tuning::resident);
    program.define({{"ITEMS", cat(items)},
                    {"ROUNDS_IN_BATCH", cat(portable_segment_tuning::rounds_in_batch)},
                    {"Offset", word_name(offset_bytes)}});
  }
};

/// The groups that share that many segments or tiles.
inline std::size_t groups_sharing(std::size_t count, const Queue& queue) {
  return std::min(count,
                  portable_segment_tuning::groups_per_unit * queue.device().info().compute_units);
}

}  // namespace bifold::detail
