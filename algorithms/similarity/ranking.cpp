#include "algorithms/similarity/ranking.hpp"

#include <bifold/segmented.hpp>
#include <bifold/transfer.hpp>
#include <bifold/transform.hpp>

#include <bit>

#include "algorithms/similarity/programs.hpp"

namespace bifold::detail {
namespace {

template <class Key>
void sort_each_query(Queue& queue, const Span<Key>& keys, std::size_t width) {
  Buffer<std::uint32_t> offsets{queue, (keys.size() / width) + 1};
  bifold::iota(queue, offsets, 0U, static_cast<std::uint32_t>(width));
  bifold::segmented_sort(queue, keys, offsets);
}

}  // namespace

void check_places(const Checks& check, std::string_view name, std::size_t places) {
  if (places < 1 || places > most_places)
    check.refuse(name, " is ", places, ", but must be from 1 to 65536");
}

std::uint64_t checked_first_id(const Checks& check, std::optional<std::size_t> first_id,
                               std::size_t queries, std::size_t rows) {
  if (first_id && (*first_id > rows || queries > rows - *first_id)) {
    check.refuse("first_id says that the ", queries, " queries are the rows from ", *first_id,
                 " on, but there are only ", rows);
  }
  return first_id.value_or(no_first_id);
}

Matches room_for_matches(Queue& queue, std::size_t queries, std::size_t k) {
  return {k, {queue, queries * k}, {queue, queries * k}, {queue, queries}};
}

Span<std::uint32_t> sorted_candidates(Queue& queue, const Span<const std::uint32_t>& ids,
                                      std::size_t width) {
  const Span<std::uint32_t> sorted = Buffer<std::uint32_t>{queue, ids.size()};
  bifold::copy(queue, ids, sorted);
  sort_each_query(queue, sorted, width);
  return sorted;
}

std::uint32_t key_bytes(std::uint32_t highest_rank, std::size_t rows) {
  const auto used = [](std::size_t highest) {
    return (1U << ((std::bit_width(highest) + 7) / 8)) - 1;
  };
  return (used(highest_rank) << 4U) | used(rows) | 1U;
}

void finish_matches(Queue& queue, const Span<std::uint64_t>& kept, const Ranks& ranks,
                    const MatchSpans& matches) {
  sort_each_query(queue, kept, matches.k);
  const auto unpack_matches =
      matches_program(queue)
          .kernel<Span<const u64>, u32, u32, u32, f32, Span<u32>, Span<f32>, Span<u32>>(
              "unpack_matches");
  unpack_matches(queue, kept.size(), kept, kept.size(), matches.k, ranks.most_collisions,
                 ranks.are_distances ? -1.0F : 1.0F, matches.ids, matches.scores, matches.counts);
}

}  // namespace bifold::detail
