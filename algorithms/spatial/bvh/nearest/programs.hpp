#pragma once

// The programs of the search for nearest points.

#include <algorithm>
#include <bit>
#include <cstddef>

#include "algorithms/spatial/bvh/nearest/tuning.hpp"
#include "algorithms/spatial/bvh/programs.hpp"

namespace bifold::detail {

template <class Point>
struct NearestVariant {
  std::size_t list_length = nearest_tuning::shortest_list;
  bool several_searches = false;

  [[nodiscard]] static NearestVariant for_k(std::size_t k) {
    using nearest_tuning::longest_list, nearest_tuning::shortest_list;
    return {std::bit_ceil(std::clamp(k, shortest_list, longest_list)), k > longest_list};
  }

  bool operator==(const NearestVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = bvh_spec<Point>("algorithms/spatial/bvh/nearest/k_nearest.kernel");
    made.define(
        {{"BF_LIST_LENGTH", cat(list_length)}, {"SEVERAL_SEARCHES", several_searches ? "1" : "0"}});
    return made;
  }
};

struct LowestIndicesVariant {
  bool operator==(const LowestIndicesVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    ProgramSpec made{kernel_file("algorithms/spatial/bvh/nearest/lowest_indices.kernel")};
    made.define({{"FAN_OUT", cat(nearest_tuning::lowest_fan_out)}});
    return made;
  }
};

}  // namespace bifold::detail
