#pragma once

#include <bifold/buffer.hpp>
#include <bifold/lsh.hpp>

#include "algorithms/lsh/settings.hpp"
#include "algorithms/similarity/features.hpp"
#include "algorithms/similarity/ranking.hpp"

namespace bifold::detail {

struct LshState : LshSettings {
  Span<std::uint32_t> sizes;  ///< Of the reservoirs.
  Span<std::uint32_t> ids;    ///< `reservoir_size` places for each, of which its size are in use.
  std::size_t rows = 0;
};

/// How many rows these calls take at once, with that many probes.
std::size_t rows_at_once(const LshShape& shape, unsigned probes);

void hash_rows(Queue& queue, const LshShape& shape, const Features& rows, const Span<u32>& hashes);

/// Adds the rows that have these hashes.
void insert_rows(Queue& queue, LshState& index, const Span<const u32>& hashes);

/// The reservoirs that queries with these hashes look in.
Span<std::uint32_t> reservoirs_for(Queue& queue, const LshState& index,
                                   const Span<const u32>& hashes);

/// For at most `similarity_tuning::keys_at_once` places.
void match_by_collisions(Queue& queue, const LshState& index, const Span<const u32>& hashes,
                         std::uint64_t first_id, const MatchSpans& matches);

}  // namespace bifold::detail
