#pragma once

// Building and querying an index, for calls that have checked their arguments.

#include "algorithms/lsh/tables.hpp"
#include "algorithms/similarity/scorer.hpp"

namespace bifold::detail {

/// The places that a query fills by collisions. Refuses options that do not suit.
std::size_t places_for(const Checks& check, std::size_t rows, std::size_t k,
                       const LshQueryOptions& options);

LshState index_of(const Checks& check, Queue& queue, const LshSettings& settings,
                  const Features& rows);

struct IndexQuery {
  std::size_t k = 0;
  std::size_t places = 0;          ///< From `places_for`.
  const Scorer* scorer = nullptr;  ///< Null if nothing is re-ranked.
  std::uint64_t first_id = no_first_id;
};

/// The contents of `rows` must have been checked, as `index_of` does for its own.
Matches match_rows(const Checks& check, Queue& queue, const LshState& index, const Features& rows,
                   const IndexQuery& query);

}  // namespace bifold::detail
