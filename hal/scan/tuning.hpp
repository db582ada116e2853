#pragma once

// The tuning of the scans and reductions. None of it changes a result.

#include <array>
#include <cstddef>

namespace bifold::detail::scan_tuning {

// NVIDIA GPUs, tuned on an H100. A tile must fit the 48 KiB of local memory that NVIDIA's OpenCL
// allows.

/// Larger elements would live mostly outside the registers, and take the portable kernels.
inline constexpr std::size_t max_single_pass_bytes = 32;

/// What ScanTileShape::fitted makes a tile from.
struct TileBudget {
  std::size_t warp_tiles;
  std::size_t registers;  ///< For each thread's elements.
  std::size_t resident;   ///< Groups for each multiprocessor.
};

inline constexpr std::size_t max_thread_item_bytes = 64;  ///< In one row.
inline constexpr std::size_t max_rows = 8;
inline constexpr std::size_t resident_for_structs = 2;  ///< Their threads need more registers.

struct SizeClass {
  std::size_t from_bytes;
  TileBudget budget;
};

/// A scan takes the first entry whose size its input reaches.
inline constexpr std::array scan_sizes{
    SizeClass{.from_bytes = 16U << 20U,
              .budget = {.warp_tiles = 8, .registers = 32, .resident = 3}},
    SizeClass{.from_bytes = 1U << 20U, .budget = {.warp_tiles = 8, .registers = 32, .resident = 2}},
    SizeClass{.from_bytes = 0, .budget = {.warp_tiles = 16, .registers = 8, .resident = 1}}};

/// How far ahead a scan prefetches, in eighths of a round of tiles. That distance grows with the
/// GPU, as its L2 does.
inline constexpr std::size_t prefetch_eighths = 6;

inline constexpr TileBudget reduce{.warp_tiles = 8, .registers = 32, .resident = 4};

/// A reduction drops each of a formula's results at once, so its tile is sized by the loads in
/// flight and not by registers.
struct FormulaReduce {
  std::size_t up_to_bytes = 16;
  std::size_t rows = 4;
  std::size_t thread_items = 4;
};
inline constexpr FormulaReduce formula_reduce;

struct AnyOrder {
  std::size_t threads = 512;
  std::size_t resident = 2;
  std::size_t bytes_in_flight = 64;  ///< For each thread.
  std::size_t max_items = 32;
};
inline constexpr AnyOrder any_order;

// Other GPUs. An H100 stood in for them.

struct Portable {
  std::size_t threads = 256;
  std::size_t resident = 4;

  /// A work-item holds as many vectors as a vector has elements.
  std::size_t vector_bytes = 32;
  std::size_t max_vector_items = 4;
};
inline constexpr Portable portable;

// CPUs.

struct Cpu {
  std::size_t small_up_to_bytes = 16;
  std::size_t small_tile = 1024;  ///< A tile's tree stays in L1.
  std::size_t large_tile = 256;
  std::size_t min_tiles_per_group = 16;
  std::size_t groups_per_core = 4;               ///< A busy core can then leave work to the others.
  std::size_t streamed_from_bytes = 16U << 20U;  ///< Larger outputs bypass the cache.
};
inline constexpr Cpu cpu;

}  // namespace bifold::detail::scan_tuning

/// What all the kernels of the portable family share.
namespace bifold::detail::portable_tuning {

inline constexpr std::size_t local_bytes = 32768;  ///< The least that OpenCL 1.2 promises.

/// Where a driver offers several widths, a wider sub-group leaves each work-item fewer registers.
inline constexpr std::size_t preferred_width = 16;
inline constexpr std::size_t emulated_width = 32;  ///< One bit for each in an atomic's word.

}  // namespace bifold::detail::portable_tuning
