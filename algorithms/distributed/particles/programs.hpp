#pragma once

#include <cstddef>

#include "hal/launch/run.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

struct SpacePartitionVariant {
  std::size_t dimensions = 0;
  std::size_t real_size = 0;

  bool operator==(const SpacePartitionVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/distributed/particles/partition.kernel"),
            {.defines = {{"DIMENSIONS", cat(dimensions)},
                         {"Real", real_size == sizeof(float) ? "f32" : "f64"}}}};
  }
};

struct RecordsVariant {
  bool operator==(const RecordsVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/distributed/particles/records.kernel")};
  }
};

}  // namespace bifold::detail
