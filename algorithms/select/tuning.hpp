#pragma once

// The tuning of the selections. The values for GPUs were found on an H100.

#include <cstddef>

namespace bifold::detail::select_tuning {

// NVIDIA GPUs.

/// What StagedTileShape::fitted makes a tile from.
struct TileBudget {
  std::size_t threads;
  std::size_t max_rows;
  std::size_t resident;  ///< Groups for each multiprocessor.
};

inline constexpr TileBudget single_pass{.threads = 256, .max_rows = 32, .resident = 4};

/// A short input gets small tiles, so that there are enough of them to fill the device.
inline constexpr std::size_t short_input_up_to = std::size_t{1} << 19U;
inline constexpr std::size_t short_input_rows = 4;

/// The staging area's share of the 48 KiB of local memory that NVIDIA's OpenCL allows.
inline constexpr std::size_t staging_bytes = 46 * std::size_t{1024};

/// How far ahead the kernel prefetches, in eighths of a round of tiles.
inline constexpr std::size_t prefetch_eighths = 3;

// Other GPUs.

inline constexpr std::size_t portable_threads = 256;
inline constexpr std::size_t portable_resident = 4;

// CPUs.

inline constexpr std::size_t cpu_smallest_share = 16384;
inline constexpr std::size_t cpu_shares_per_core =
    8;  ///< Some shares may move far more than others.

}  // namespace bifold::detail::select_tuning
