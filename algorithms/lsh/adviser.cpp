#include "algorithms/lsh/adviser.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace bifold::detail {
namespace {

struct Effort {
  unsigned tables;
  unsigned reservoir_size;
};

constexpr std::array<Effort, 8> efforts{
    {{16, 64}, {32, 64}, {64, 64}, {128, 64}, {128, 256}, {512, 64}, {128, 1024}, {512, 1024}}};

constexpr std::size_t least_memory_limit = std::size_t{1} << 30U;
constexpr std::size_t least_candidates = 32;
constexpr double trials_per_exact_search = 0.25;  // the share of its cost that they may take

double power(double base, unsigned exponent) {
  double result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

/// The share of the near rows that would meet their query in two tables or more, if no bucket
/// overflowed. One meeting would not tell them from the rows that share a bucket by chance.
double share_met_twice(std::span<const double> agreements, unsigned tables, unsigned hashes) {
  double missed = 0;
  for (const double agreement : agreements) {
    const double p = power(agreement, hashes);
    missed += power(1 - p, tables - 1) * (1 - p + (tables * p));
  }
  return agreements.empty() ? 1 : 1 - (missed / static_cast<double>(agreements.size()));
}

}  // namespace

Adviser::Adviser(const Checks& check, Queue& queue, const SearchProblem& problem,
                 const Scorer& scorer, const LshAdviceOptions& options)
    : check_{&check},
      queue_{&queue},
      problem_{&problem},
      scorer_{&scorer},
      options_{&options},
      sample_{check, queue, problem, scorer} {}

std::optional<Trial> Adviser::choose(bool allows_exact) {
  if (allows_exact && (is_too_small_to_index(sample_.size()) || has_rows_at_the_origin()))
    return std::nullopt;
  const double exact =
      allows_exact ? exact_cost(sample_.size()) : std::numeric_limits<double>::infinity();
  double spent = 0;
  std::optional<Trial> best;
  for (const LshSettings& settings : ladder()) {
    const double to_beat = std::min(exact, best ? best->cost : exact);
    if (cost_of(settings, problem_->k) >= to_beat) continue;
    spent += building_cost(sample_.size(), settings);
    if (spent > trials_per_exact_search * exact) break;
    const Trial trial = try_index(settings, to_beat);
    if (!best || trial.cost < best->cost ||
        (trial.cost == best->cost && trial.recall.mean > best->recall.mean))
      best = trial;
  }
  return allows_exact && !(best && best->cost < exact) ? std::nullopt : best;
}

const LshState& Adviser::index_for(const LshSettings& settings) {
  if (!index_ || index_->shape != settings.shape) {
    index_.reset();
    index_ = index_of(*check_, *queue_, settings, problem_->data);
  }
  return *index_;
}

bool Adviser::has_rows_at_the_origin() const {
  if (problem_->similarity != Similarity::euclidean) return false;
  const Span<f32> zeros = scratch_span<f32>(*queue_, problem_->data.extent);
  bifold::fill(*queue_, zeros, 0.0F);
  const auto touches = [&](const Scorer& scorer) {
    Matches nearest = room_for_matches(*queue_, 1, 1);
    scorer.search({false, {}, {}, zeros, zeros.size(), 1}, no_first_id, spans_of(nearest));
    return to_host(*queue_, nearest.scores)[0] == 0;
  };
  return touches(*scorer_) ||
         (!problem_->is_graph &&
          touches({*check_, *queue_, Similarity::euclidean, problem_->queries}));
}

std::vector<LshSettings> Adviser::ladder() const {
  const LshFamily family = family_of(problem_->similarity);
  const std::size_t rows = problem_->data.rows;
  const LshSettings plain = settings_for(*check_, family, rows, options_->index);
  const std::size_t memory_limit = std::max(least_memory_limit, 2 * plain.shape.bytes());
  std::vector<LshSettings> all;
  for (const Effort& effort : efforts) {
    const LshOptions options = options_for(effort.tables, effort.reservoir_size);
    if (!makes_an_index(family, options)) continue;
    const LshSettings settings = settings_for(*check_, family, rows, options);
    const bool is_new = std::ranges::count(all, settings.shape, &LshSettings::shape) == 0;
    if (is_new && settings.shape.bytes() <= memory_limit) all.push_back(settings);
  }
  return all.empty() ? std::vector{plain} : all;
}

LshOptions Adviser::options_for(unsigned tables, unsigned reservoir_size) const {
  LshOptions options = options_->index;
  options.tables = tables = options.tables.value_or(tables);
  options.reservoir_size = reservoir_size = options.reservoir_size.value_or(reservoir_size);
  const bool needs_a_bit_a_hash = family_of(problem_->similarity) == LshFamily::projections;
  if (!options.hashes_per_table) {
    auto [least, hashes] = possible_hashes(options);
    if (needs_a_bit_a_hash) least = std::max(least, options.bucket_bits.value_or(0));
    const double share = (1 + options_->recall) / 2;
    while (hashes > least && share_met_twice(sample_.agreements(), tables, hashes) < share)
      --hashes;
    options.hashes_per_table = hashes;
  }
  if (!options.bucket_bits) {
    // The rows fill up to a quarter of the reservoirs' places. If nothing is re-ranked, rows that
    // meet by chance do more harm, and so there are as many buckets as rows while that is cheap.
    const std::size_t rows = problem_->data.rows;
    const std::size_t cheap = least_memory_limit / 8 / sizeof(u32) / tables / reservoir_size;
    const std::size_t buckets = std::max(
        {4 * rows / reservoir_size, options_->rerank ? 0 : std::min(rows, cheap), std::size_t{2}});
    options.bucket_bits = std::min(static_cast<unsigned>(std::bit_width(buckets - 1)), 24U);
  }
  return options;
}

double Adviser::cost_of(const LshSettings& settings, std::size_t places) const {
  return building_cost(sample_.size(), settings) +
         querying_cost(sample_.size(), settings, options_->rerank ? places : 0);
}

std::vector<std::size_t> Adviser::places_to_try(const LshSettings& settings, double to_beat) const {
  if (!options_->rerank || options_->candidates)
    return {options_->candidates.value_or(problem_->k)};
  const std::size_t reachable = std::min(problem_->data.rows, std::size_t{settings.shape.tables} *
                                                                  settings.options.query_probes *
                                                                  settings.shape.reservoir_size);
  std::vector<std::size_t> all{std::min(std::max(2 * problem_->k, least_candidates), most_places)};
  while (all.back() < std::min(reachable, most_places) &&
         cost_of(settings, 2 * all.back()) < to_beat)
    all.push_back(std::min(2 * all.back(), most_places));
  return all;
}

Trial Adviser::try_index(const LshSettings& settings, double to_beat) {
  const LshState& index = index_for(settings);
  const auto with_places = [&](std::size_t places) {
    const IndexQuery query{.k = sample_.with_own_row(problem_->k),
                           .places = sample_.with_own_row(places),
                           .scorer = scorer_};
    return Trial{settings, places,
                 sample_.recall_of(match_rows(*check_, *queue_, index, sample_.rows(), query))};
  };
  const auto falls_short = [&](const Trial& trial) {
    return trial.recall.least < options_->recall;
  };

  const std::vector<std::size_t> places = places_to_try(settings, to_beat);
  Trial best = with_places(places.back());
  if (falls_short(best)) return best;
  for (std::size_t low = 0, high = places.size() - 1; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (const Trial trial = with_places(places[middle]); falls_short(trial)) {
      low = middle + 1;
    } else {
      best = trial;
      high = middle;
    }
  }
  best.cost = cost_of(settings, best.places);
  return best;
}

}  // namespace bifold::detail
