#include "algorithms/lsh/sample.hpp"

#include <bifold/permute.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "algorithms/lsh/programs.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t most_sampled_queries = 512;
constexpr std::size_t most_sampled_matches = std::size_t{1} << 20U;
constexpr std::size_t most_sampled_entries = std::size_t{1} << 24U;
constexpr std::size_t random_rows_per_query = 16;
constexpr double standard_errors = 3;  // between an estimate's mean and its least

/// One at random from each of `size` equal stretches, for data is often sorted or periodic.
std::vector<u64> stratified_sample(std::size_t population, std::size_t size) {
  std::mt19937_64 random;
  std::vector<u64> picked(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t first = i * population / size;
    picked[i] = first + (random() % (((i + 1) * population / size) - first));
  }
  return picked;
}

double mean_length(Queue& queue, const Features& rows) {
  if (!rows.sparse) return static_cast<double>(rows.extent);
  const auto offset = [&](std::size_t i) { return to_host(queue, rows.offsets.subspan(i, 1))[0]; };
  return static_cast<double>(offset(rows.rows) - offset(0)) / static_cast<double>(rows.rows);
}

Features copy_of(Queue& queue, const Features& rows, const std::vector<u64>& picked) {
  const Buffer<u64> indices = to_device(queue, picked);
  std::vector<u64> starts(picked.size() + 1, rows.extent);
  if (rows.sparse) {
    const auto offsets_from = [&](std::size_t shift) {
      Buffer<u64> gathered{queue, picked.size()};
      bifold::gather(queue, rows.offsets.subspan(shift), indices, gathered);
      return to_host(queue, gathered);
    };
    std::ranges::transform(offsets_from(1), offsets_from(0), starts.begin(), std::minus{});
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), u64{0});

  const Buffer<u64> offsets = to_device(queue, starts);
  const Span<u32> columns = scratch_span<u32>(queue, rows.columns.empty() ? 0 : starts.back());
  const Span<f32> values = scratch_span<f32>(queue, rows.values.empty() ? 0 : starts.back());
  const auto copy_rows = feature_kernel<Span<const u64>, Span<const u64>, Span<u32>, Span<f32>>(
      internal_program(queue, LshSampleVariant{}), "copy_rows");
  copy_rows(
      queue, cooperative_groups(queue, copy_rows, picked.size(), lsh_tuning::copying_group_size),
      rows.offsets, rows.columns, rows.values, rows.extent, indices, offsets, columns, values);
  if (!rows.sparse) return {false, {}, {}, values, rows.extent, picked.size()};
  return {true, offsets, columns, values, starts.back(), picked.size()};
}

/// By halving the angle until it is nearly its chord. Unlike `std::acos`, this gives the same bits
/// with every C library.
double angle_of(double cosine) {
  constexpr unsigned halvings = 6;
  for (unsigned i = 0; i < halvings; ++i) cosine = std::sqrt((1 + cosine) / 2);
  return std::sqrt(2 * (1 - cosine)) * (1U << halvings);
}

}  // namespace

QuerySample::QuerySample(const Checks& check, Queue& queue, const SearchProblem& problem,
                         const Scorer& scorer)
    : queue_{&queue},
      problem_{&problem},
      size_{.metric = metric_of(problem.similarity, problem.data),
            .rows = static_cast<double>(problem.data.rows),
            .queries = static_cast<double>(problem.queries.rows),
            .row_length = mean_length(queue, problem.data),
            .query_length = mean_length(queue, problem.queries)} {
  const std::size_t places = with_own_row(problem.k);
  const std::size_t fitting =
      most_sampled_entries / (static_cast<std::size_t>(size_.query_length) + 1);
  picked_ = stratified_sample(
      problem.queries.rows,
      std::min({problem.queries.rows, most_sampled_queries, most_sampled_matches / places,
                std::max<std::size_t>(fitting, 2)}));
  rows_ = copy_of(queue, problem.queries, picked_);

  Matches exact = room_for_matches(queue, rows_.rows, places);
  scorer.search(rows_, no_first_id, spans_of(exact));
  wanted_ = scores_in(exact);
  measure_agreements(check, exact);
  if (rows_.sparse) measure_shared_columns(check);
}

std::size_t QuerySample::with_own_row(std::size_t places) const noexcept {
  return places + (problem_->is_graph ? 1 : 0);
}

std::vector<std::vector<float>> QuerySample::scores_in(const Matches& matches) const {
  const std::vector<u32> ids = to_host(*queue_, matches.ids);
  const std::vector<float> scores = to_host(*queue_, matches.scores);
  const bool are_distances = problem_->similarity == Similarity::euclidean;
  std::vector<std::vector<float>> lists(picked_.size());
  for (std::size_t place = 0; place < ids.size(); ++place) {
    const std::size_t query = place / matches.k;
    const bool is_own = problem_->is_graph && ids[place] == picked_[query];
    if (ids[place] != no_match && !is_own && lists[query].size() < problem_->k)
      lists[query].push_back(are_distances ? -scores[place] : scores[place]);
  }
  if (!are_distances) {
    for (std::vector<float>& list : lists) std::erase(list, 0.0F);
  }
  return lists;
}

void QuerySample::measure_agreements(const Checks& check, const Matches& exact) {
  std::vector<std::vector<float>> similarities = wanted_;
  if (problem_->similarity == Similarity::euclidean) {
    // Projections see only the angle.
    Matches cosines = room_for_matches(*queue_, rows_.rows, exact.k);
    Scorer{check, *queue_, Similarity::cosine, problem_->data}.rerank(rows_, 0, exact.ids, exact.k,
                                                                      spans_of(cosines));
    similarities = scores_in(cosines);
  }
  const double sign = problem_->similarity == Similarity::euclidean ? -1 : 1;
  for (const std::vector<float>& list : similarities) {
    for (const double score : list) {
      agreements_.push_back(problem_->similarity == Similarity::jaccard
                                ? score
                                : 1 - (angle_of(sign * score) / std::numbers::pi));
    }
  }
}

void QuerySample::measure_shared_columns(const Checks& check) {
  std::mt19937_64 random;
  std::vector<u32> ids(rows_.rows * random_rows_per_query);
  for (u32& id : ids) id = static_cast<u32>(random() % problem_->data.rows);
  Matches pairs = room_for_matches(*queue_, rows_.rows, random_rows_per_query);
  Scorer{check, *queue_, Similarity::jaccard, problem_->data}.rerank(
      rows_, 0, sorted_candidates(*queue_, to_device(*queue_, ids), pairs.k), pairs.k,
      spans_of(pairs));
  double share = 0;  // of the two rows' lengths together
  for (const double jaccard : to_host(*queue_, pairs.scores)) share += jaccard / (1 + jaccard);
  size_.shared_columns =
      share / static_cast<double>(ids.size()) * (size_.row_length + size_.query_length);
}

RecallEstimate QuerySample::recall_of(const Matches& matches) const {
  const std::vector<std::vector<float>> found = scores_in(matches);
  std::vector<double> hits(found.size());
  double wanted = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (wanted_[i].empty()) continue;
    hits[i] = static_cast<double>(
        std::ranges::count_if(found[i], [&](float score) { return score >= wanted_[i].back(); }));
    wanted += static_cast<double>(wanted_[i].size());
  }
  if (wanted == 0) return {1, 1};

  // The standard error of a ratio, in a sample without replacement.
  const double mean = std::accumulate(hits.begin(), hits.end(), 0.0) / wanted;
  double squares = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const double residual = hits[i] - (mean * static_cast<double>(wanted_[i].size()));
    squares += residual * residual;
  }
  const double unsampled = 1 - (static_cast<double>(hits.size()) / size_.queries);
  return {mean, mean - (standard_errors * std::sqrt(squares * unsampled) / wanted)};
}

}  // namespace bifold::detail
