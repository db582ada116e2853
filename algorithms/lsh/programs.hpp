#pragma once

// The programs of the index.

#include "algorithms/lsh/tuning.hpp"
#include "algorithms/similarity/programs.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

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

struct LshSampleVariant {
  bool operator==(const LshSampleVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() { return {kernel_file("algorithms/lsh/sample.kernel")}; }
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

}  // namespace bifold::detail
