#pragma once

// The tuning of `top_k`. No constant here affects a result.

#include <cstddef>

namespace bifold::detail::top_k_tuning {

// Finding the best key of each block.
inline constexpr std::size_t threads = 256;
inline constexpr std::size_t resident = 4;
inline constexpr std::size_t narrow_quads = 8;   ///< Loads of four keys, for each work-item.
inline constexpr std::size_t wide_quads = 4;     ///< The same for keys of 64 bits.
inline constexpr std::size_t cpu_chunk = 65536;  ///< Keys for each work-item of a CPU.

// The sample sort's kernels.
inline constexpr std::size_t sample_sort_threads = 512;
inline constexpr std::size_t sample_sort_resident = 2;
inline constexpr std::size_t samples_in_group = 8;
inline constexpr std::size_t distributed_quads = 4;  ///< For each work-item: 1, 2, 4 or 8.
inline constexpr std::size_t bucket_bytes = 32000;   ///< Within any device's local memory.
inline constexpr std::size_t count_stride = 32;      ///< Atomics on one cache line take turns.

// Its plan, with which at most about one call in a million needs a sweep.
inline constexpr std::size_t sorted_whole_up_to = 2000;  ///< So few keys need no samples.
inline constexpr std::size_t draws_in_room = 64;  ///< Among as many keys as a bucket has room for.
inline constexpr std::size_t least_samples = 1024;
inline constexpr std::size_t samples_per_hit = 2;  ///< For each draw that hits one of the k best.
inline constexpr double deviations = 6;            ///< The last splitter's margin.
inline constexpr std::size_t spare_samples = 8;    ///< The same, where the hits are few.
inline constexpr std::size_t wanted_buckets = 24;  ///< Small buckets sort sooner, but take scratch.
inline constexpr std::size_t most_oversampling = 8;

// Its limits on k. Ranking the samples takes time as k squared, and the lists take scratch.
inline constexpr std::size_t most_sampled_rooms = 64;  ///< In units of a bucket's room.
inline constexpr std::size_t least_keys_per_index = 8;
inline constexpr std::size_t always_sampled_k = 4096;

// From this many keys on, drawing from all of them costs more than finding the best blocks first.
inline constexpr std::size_t sampled_blocks_from = std::size_t{1} << 26U;
inline constexpr unsigned sampled_block_bits = 8;
inline constexpr std::size_t least_reduction = 8;  ///< Of the keys to those of the best blocks.

// The sorts, which take any k.
inline constexpr unsigned least_block_bits = 2;
inline constexpr unsigned most_block_bits = 8;
inline constexpr std::size_t blocks_from = 4096;  ///< Fewer keys are simply sorted.

}  // namespace bifold::detail::top_k_tuning
