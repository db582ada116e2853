#pragma once

// The tuning of the calls by key for NVIDIA GPUs, found on an H100 and an H200.

#include <cstddef>

namespace bifold::detail::by_key_tuning {

struct TileShape {
  std::size_t threads = 0;
  std::size_t items = 0;     ///< For each thread.
  std::size_t resident = 0;  ///< Groups for each multiprocessor.

  bool operator==(const TileShape&) const = default;
};

/// For run lengths and for totals of floats, whose kernels need the fewest registers.
inline constexpr TileShape light{.threads = 256, .items = 16, .resident = 8};

inline constexpr TileShape narrow{.threads = 256, .items = 16, .resident = 6};

/// For keys or values of over 4 bytes, and for users' operators.
inline constexpr TileShape wide{.threads = 256, .items = 16, .resident = 4};

/// A short input gets small tiles, so that there are enough of them to fill the device.
inline constexpr std::size_t short_input_up_to = std::size_t{1} << 19U;
inline constexpr TileShape short_input{.threads = 256, .items = 8, .resident = 2};

/// The values' share of the 48 KiB of local memory that NVIDIA's OpenCL allows.
inline constexpr std::size_t tile_bytes = 32768;

/// How far ahead a group prefetches, for each multiprocessor. L2 grows with their number.
inline constexpr std::size_t prefetch_bytes = 65536;

/// A short reduction whose operator may round, in which each group reads all the keys before its
/// own.
struct FewRuns {
  std::size_t up_to = 16384;
  std::size_t threads = 512;
  std::size_t vectors = 8;  ///< Of 16 bytes, that a thread loads at once.
};
inline constexpr FewRuns few_runs;

}  // namespace bifold::detail::by_key_tuning
