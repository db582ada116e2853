#pragma once

// Finds each query's best keys among all rows, by the method that suits the rows and the number of
// queries. All methods give the same keys.

#include "algorithms/similarity/scorer.hpp"

namespace bifold::detail {

/// One batch of queries.
struct ExactSearch {
  Scoring scoring;
  MeasuredRows data;
  MeasuredRows queries;
  std::uint64_t first_id = no_first_id;
  std::size_t k = 0;
};

/// The size of a batch.
std::size_t queries_at_once(const Features& data, std::size_t k);

/// `k` keys for each query, in no order.
Span<u64> best_keys(Queue& queue, const ExactSearch& search);

/// For sparse rows. Brings `kept`, the best keys of the rows before `first_row`, up to date with
/// all the others.
void search_postings(Queue& queue, const ExactSearch& search, std::size_t first_row,
                     const Span<u64>& kept);

}  // namespace bifold::detail
