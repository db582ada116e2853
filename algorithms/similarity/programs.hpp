#pragma once

// The programs of the exact search and of re-ranking.

#include <bifold/queue.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>

#include "algorithms/similarity/tuning.hpp"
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

struct MatchesVariant {
  bool serial_groups = false;

  bool operator==(const MatchesVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/similarity/matches.kernel"),
            {.defines = {{"SERIAL_GROUPS", serial_groups ? "1" : "0"}}}};
  }
};

inline const InternalProgram& matches_program(const Queue& queue) {
  return internal_program(queue, MatchesVariant{.serial_groups = has_serial_groups(queue)});
}

/// A similarity on one kind of row. The numbers are those of score.kernel.
enum class Metric : std::uint8_t { jaccard, sparse_cosine, dense_cosine, euclidean };

/// What every program that includes score.kernel is built for.
struct Scoring {
  Metric metric = Metric::jaccard;
  bool serial_groups = false;

  bool operator==(const Scoring&) const = default;
  [[nodiscard]] ProgramSpec spec_of(std::string_view path) const {
    return {kernel_file(path),
            {.defines = {{"METRIC", cat(static_cast<int>(metric))},
                         {"SERIAL_GROUPS", serial_groups ? "1" : "0"}}}};
  }
};

struct PairsVariant {
  Scoring scoring;

  bool operator==(const PairsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = scoring.spec_of("algorithms/similarity/pairs.kernel");
    made.define({{"TABLE_SLOTS", cat(similarity_tuning::column_table_slots)}});
    return made;
  }
};

struct DenseTilesVariant {
  Scoring scoring;
  DenseTileShape shape;
  bool in_quads = false;  ///< Whether all rows are aligned to 16 bytes.

  bool operator==(const DenseTilesVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = scoring.spec_of("algorithms/similarity/dense_tiles.kernel");
    made.define({{"SIDE", cat(shape.side)},
                 {"ITEMS", cat(shape.items)},
                 {"DEPTH", cat(shape.depth)},
                 {"RESIDENT", cat(shape.resident)},
                 {"IN_QUADS", in_quads ? "1" : "0"}});
    made.max_registers = registers_for(shape.threads() * shape.resident);
    return made;
  }
};

struct PostingsVariant {
  static constexpr std::size_t buckets = std::size_t{1} << 16U;  ///< By half of a column's hash.

  Scoring scoring;

  bool operator==(const PostingsVariant&) const = default;
  [[nodiscard]] std::size_t row_lanes() const noexcept {
    return scoring.serial_groups ? 1 : similarity_tuning::lanes_per_row;
  }
  [[nodiscard]] ProgramSpec spec() const {
    ProgramSpec made = scoring.spec_of("algorithms/similarity/posting_search.kernel");
    made.define({{"TILE", cat(similarity_tuning::posting_tile)},
                 {"BUCKETS", cat(buckets)},
                 {"ROW_WEIGHT", cat(similarity_tuning::row_weight)},
                 {"ROW_LANES", cat(row_lanes())},
                 {"GROUP", cat(similarity_tuning::posting_group_size)}});
    return made;
  }
};

}  // namespace bifold::detail
