#pragma once

// What every search ends with: each query's best keys (keys.kernel) are sorted and unpacked.

#include <bifold/similarity.hpp>

#include <optional>

#include "algorithms/similarity/features.hpp"

namespace bifold::detail {

/// As a first id, it makes no query its own match.
inline constexpr std::uint64_t no_first_id = std::uint64_t{1} << 63U;

/// For `k`, and for the candidates of one query.
inline constexpr std::size_t most_places = 65'536;

/// A run of queries' places in a Matches.
struct MatchSpans {
  std::size_t k;
  Span<std::uint32_t> ids;
  Span<float> scores;
  Span<std::uint32_t> counts;

  [[nodiscard]] MatchSpans part(std::size_t first, std::size_t count) const {
    return {k, ids.subspan(first * k, count * k), scores.subspan(first * k, count * k),
            counts.subspan(first, count)};
  }
};

inline MatchSpans spans_of(Matches& matches) {
  return {matches.k, matches.ids, matches.scores, matches.counts};
}

/// Calls `work(first, count)` for batches of up to `most`, or of one if that is 0.
template <class Work>
void in_batches(std::size_t all, std::size_t most, const Work& work) {
  most = std::max<std::size_t>(most, 1);
  for (std::size_t first = 0; first < all; first += most) work(first, std::min(most, all - first));
}

void check_places(const Checks& check, std::string_view name, std::size_t places);
std::uint64_t checked_first_id(const Checks& check, std::optional<std::size_t> first_id,
                               std::size_t queries, std::size_t rows);

Matches room_for_matches(Queue& queue, std::size_t queries, std::size_t k);

/// A copy in which each query's `width` ids ascend, so that repeats lie side by side.
Span<std::uint32_t> sorted_candidates(Queue& queue, const Span<const std::uint32_t>& ids,
                                      std::size_t width);

/// For radix_select.kernel: a bit for each byte of a key that may be other than 0.
std::uint32_t key_bytes(std::uint32_t highest_rank, std::size_t rows);

/// What the ranks in keys stand for.
struct Ranks {
  std::uint32_t most_collisions = 0;  ///< 0 if they are of scores.
  bool are_distances = false;
};

void finish_matches(Queue& queue, const Span<std::uint64_t>& kept, const Ranks& ranks,
                    const MatchSpans& matches);

}  // namespace bifold::detail
