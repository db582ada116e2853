#pragma once

// The route of `top_k` on a GPU, unless k is large: the sample sort of by_samples.kernel.

#include <cstddef>
#include <cstdint>

#include "algorithms/top_k/call.hpp"
#include "hal/scan/portable/group.hpp"

namespace bifold::detail {

struct SampleSortVariant {
  PortableGroup group;
  RadixTypes types;

  bool operator==(const SampleSortVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// How the candidates are sampled. Any plan with enough samples for its buckets gives the right
/// result, but a poor one is slow.
struct SamplePlan {
  std::uint32_t samples = 0;       ///< A multiple of `top_k_tuning::samples_in_group`.
  std::uint32_t draws = 0;         ///< Each sample is the best of this many keys.
  std::uint32_t oversampling = 0;  ///< The samples for each bucket.
  std::uint32_t buckets = 0;       ///< With none, one group sorts all the candidates.

  /// For the call's k best among that many candidates. It has no buckets if the candidates are few,
  /// or if k is too near their number.
  static SamplePlan of(const TopKCall& call, std::size_t candidates);
};

/// Searches the keys of the listed blocks, or all the keys if the list is empty.
void sample_sort(Queue& queue, const TopKCall& call, const Region& blocks, const SamplePlan& plan);

/// Finds the k best blocks with one sample sort, and searches those with another. There must be k
/// blocks, and `BlockBests` must take their size.
void sample_sort_best_blocks(Queue& queue, const TopKCall& call);

bool suits_samples(const Queue& queue, const TopKCall& call);

void top_k_by_samples(Queue& queue, const TopKCall& call);

}  // namespace bifold::detail
