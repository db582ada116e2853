#pragma once

// The programs of the searches by similarity.

#include <bifold/queue.hpp>

#include <bit>
#include <cstddef>

#include "algorithms/lsh/tuning.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

/// On a CPU each group is one work-item, which needs no atomics.
inline bool has_serial_groups(const Queue& queue) {
  return queue.device().info().kind == DeviceKind::cpu;
}

/// The range for a kernel in which each of `count` groups shares a row or a query.
template <class... Args>
Range cooperative_groups(const Queue& queue, const Kernel<Args...>& kernel, std::size_t count,
                         std::size_t size_on_a_gpu) {
  return whole_groups(count, has_serial_groups(queue)
                                 ? 1
                                 : std::bit_floor(group_size_up_to(size_on_a_gpu, queue, kernel)));
}

struct SimilarityVariant {
  bool serial_groups = false;

  bool operator==(const SimilarityVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/lsh/similarity.kernel"),
            {.defines = {{"SERIAL_GROUPS", serial_groups ? "1" : "0"}}}};
  }
};

struct LshHashesVariant {
  bool serial_groups = false;

  bool operator==(const LshHashesVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/lsh/lsh_hashes.kernel"),
            {.defines = {{"SERIAL_GROUPS", serial_groups ? "1" : "0"},
                         {"ROWS_AT_ONCE", cat(lsh_tuning::dense_rows_per_item)}}}};
  }
};

struct LshBucketsVariant {
  bool operator==(const LshBucketsVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/lsh/lsh_buckets.kernel")};
  }
};

struct LshCollisionsVariant {
  bool serial_groups = false;
  bool local_table = false;

  bool operator==(const LshCollisionsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/lsh/lsh_collisions.kernel"),
            {.defines = {{"SERIAL_GROUPS", serial_groups ? "1" : "0"},
                         {"LOCAL_TABLE", local_table ? "1" : "0"}}}};
  }
};

inline const InternalProgram& similarity_program(const Queue& queue) {
  return internal_program(queue, SimilarityVariant{.serial_groups = has_serial_groups(queue)});
}

}  // namespace bifold::detail
