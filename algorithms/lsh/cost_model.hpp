#pragma once

// A fixed model of what searches cost, in nanoseconds on an H100. It decides between an index and
// the exact search on every device, so that all of them give the same results.

#include "algorithms/lsh/settings.hpp"
#include "algorithms/similarity/programs.hpp"

namespace bifold::detail {

struct SearchSize {
  Metric metric = Metric::jaccard;
  double rows = 0;
  double queries = 0;
  double row_length = 0;  ///< The mean, as are the next two.
  double query_length = 0;
  double shared_columns = 0;  ///< Of a sparse query and any row.
};

/// Whether the exact search costs less than taking a sample, even if all columns are shared.
bool is_too_small_to_index(SearchSize size);

double exact_cost(const SearchSize& size);
double building_cost(const SearchSize& size, const LshSettings& index);

/// For all the queries. `candidates` is 0 if nothing is re-ranked.
double querying_cost(const SearchSize& size, const LshSettings& index, std::size_t candidates);

}  // namespace bifold::detail
