#include "algorithms/lsh/cost_model.hpp"

#include <algorithm>

namespace bifold::detail {
namespace {

// The exact search, with the kernels that every GPU has.
constexpr double per_dense_pair = 3e-3;
constexpr double per_product = 6e-5;
constexpr double per_squared_difference = 1e-4;
constexpr double per_sparse_pair = 4e-4;
constexpr double per_posting = 2e-3;
constexpr double per_query_entry_and_row = 1.5e-5;

// Hashing.
constexpr double per_minhashed_entry = 1e-2;
constexpr double per_minhash_probe = 3e-3;
constexpr double per_dense_projected_entry = 4e-4;
constexpr double per_sparse_projected_entry = 1.4e-3;

// The index.
constexpr double per_sample = 2e6;
constexpr double per_insertion = 0.25;
constexpr double per_counted_id = 0.07;
constexpr double per_candidate = 0.15;
constexpr double per_candidate_entry = 3e-3;

double hashing_cost(Metric metric, const LshShape& shape, double length) {
  const auto hashes = static_cast<double>(shape.hashes_per_row());
  if (metric != Metric::jaccard) {
    return hashes * length *
           (metric == Metric::sparse_cosine ? per_sparse_projected_entry
                                            : per_dense_projected_entry);
  }
  // An empty bin probes until it meets a full one.
  const double probes = 1 + (hashes / std::max(length, 1.0));
  return (length * per_minhashed_entry) + (hashes * probes * per_minhash_probe);
}

double pair_cost(const SearchSize& size) {
  if (size.metric == Metric::dense_cosine) return per_dense_pair + (size.row_length * per_product);
  if (size.metric == Metric::euclidean)
    return per_dense_pair + (size.row_length * per_squared_difference);
  return per_sparse_pair + (size.shared_columns * per_posting) +
         (size.query_length * per_query_entry_and_row);
}

}  // namespace

double exact_cost(const SearchSize& size) { return size.rows * size.queries * pair_cost(size); }

bool is_too_small_to_index(SearchSize size) {
  size.shared_columns = size.query_length;
  return exact_cost(size) <= per_sample;
}

double building_cost(const SearchSize& size, const LshSettings& index) {
  const double insertions = index.shape.tables * index.options.insert_probes;
  return size.rows *
         (hashing_cost(size.metric, index.shape, size.row_length) + (insertions * per_insertion));
}

double querying_cost(const SearchSize& size, const LshSettings& index, std::size_t candidates) {
  const LshShape& shape = index.shape;
  // A query's bucket has its share of all rows, and similar ones, which fill a quarter or so.
  const double share = size.rows * index.options.insert_probes * shape.tables / shape.reservoirs;
  const double ids = std::min<double>(share + (shape.reservoir_size / 4.0), shape.reservoir_size);
  return size.queries * (hashing_cost(size.metric, shape, size.query_length) +
                         (ids * shape.tables * index.options.query_probes * per_counted_id) +
                         (static_cast<double>(candidates) *
                          (per_candidate + (size.row_length * per_candidate_entry))));
}

}  // namespace bifold::detail
