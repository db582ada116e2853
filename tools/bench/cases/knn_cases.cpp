#include "algorithm_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "trial.hpp"

namespace bench {
namespace {

constexpr std::size_t nearest = 10;

struct DenseSearch {
  std::size_t width;
  bf::Similarity similarity;
};

/// Checks one query's scores against the best cosines or distances in doubles.
bool are_best(bf::Similarity similarity, std::span<const float> rows, std::span<const float> query,
              std::span<const float> scores) {
  const auto dot = [](std::span<const float> a, std::span<const float> b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                                 std::multiplies<double>{});
  };
  const bool is_cosine = similarity == bf::Similarity::cosine;
  const double own = dot(query, query);
  std::vector<double> best(rows.size() / query.size());
  for (std::size_t i = 0; i < best.size(); ++i) {
    const std::span row = rows.subspan(i * query.size(), query.size());
    const double both = dot(row, query);
    const double other = dot(row, row);
    best[i] = is_cosine ? both / std::sqrt(own * other) : std::sqrt(own + other - (2 * both));
  }
  std::ranges::partial_sort(best, best.begin() + nearest,
                            [&](double a, double b) { return is_cosine ? a > b : a < b; });
  return std::ranges::equal(scores, std::span{best}.first(nearest), [](double a, double b) {
    return std::abs(a - b) < 1e-6 * std::max(b, 1.0);
  });
}

Rows exact_knn_case(bf::Queue& queue, const Case& self, DenseSearch search) {
  const std::size_t width = search.width;
  constexpr std::size_t query_count = 1000;
  bf::Buffer<float> data{queue, self.n * width};
  bf::Buffer<float> queries{queue, query_count * width};
  const u64 seed = std::random_device{}();
  bf::random_normal(queue, data, {.seed = seed});
  bf::random_normal(queue, queries, {.seed = seed, .stream = 1});

  bf::Matches found;
  const auto is_right = [&](bool) {
    const std::size_t query = seed % query_count;
    return are_best(search.similarity, bf::to_host(queue, data),
                    bf::to_host(queue, queries.subspan(query * width, width)),
                    bf::to_host(queue, found.scores.subspan(query * nearest, nearest)));
  };
  return measure(queue, self,
                 {.ours =
                      [&](bf::Queue& on) {
                        found = bf::exact_knn(on, search.similarity, bf::DenseRows{data, width},
                                              bf::DenseRows{queries, width}, nearest);
                      },
                  .peers = {},
                  .reset = [&] { found = {}; },
                  .is_right = is_right,
                  .copy = {},
                  .scratch_allowed = (std::size_t{384} << 20U) + (8 * self.n)});
}

/// How the words of text-like rows are drawn. Twenty rows or so share a topic.
struct Corpus {
  std::size_t common_words;  ///< By Zipf's law.
  std::size_t topic_words;   ///< Of the topic's `topic_size`.
  std::size_t topic_size;
};

bf::SparseRows text_like_rows(bf::Queue& queue, std::size_t n, const Corpus& corpus) {
  constexpr u32 vocabulary = 200'000;
  std::mt19937_64 random{std::random_device{}()};
  std::uniform_real_distribution<double> log_of_rank{0, std::log(vocabulary)};
  std::vector<u64> offsets{0};
  std::vector<u32> columns;
  std::vector<u32> places = numbers_below(corpus.topic_size);
  for (std::vector<u32> row; offsets.size() <= n; row.clear()) {
    for (std::size_t i = 0; i < corpus.common_words; ++i)
      row.push_back(static_cast<u32>(std::exp(log_of_rank(random))));
    const u64 topic = random() % (n / 20);
    std::ranges::shuffle(places, random);
    for (const u32 place : std::span{places}.first(corpus.topic_words))
      row.push_back(static_cast<u32>(mixed((topic * corpus.topic_size) + place) % vocabulary));
    std::ranges::sort(row);
    std::ranges::unique_copy(row, std::back_inserter(columns));
    offsets.push_back(columns.size());
  }
  return {bf::to_device(queue, offsets), bf::to_device(queue, columns)};
}

/// The default graph beside the exact one. Each takes seconds, and so is run only three times.
Rows text_graph_case(bf::Queue& queue, const Case& self, Corpus corpus) {
  const bf::SparseRows rows = text_like_rows(queue, self.n, corpus);
  const auto timed = [&](float recall) {
    bf::Matches graph;
    std::array<double, 3> times{};
    for (double& time : times) {
      time = time_to_finish(queue, [&] {
        graph = bf::knn_graph(queue, bf::Similarity::jaccard, rows, nearest, {.recall = recall});
      });
    }
    std::ranges::sort(times);
    return std::pair{times[1], bf::to_host(queue, graph.scores)};
  };
  const float aim = bf::KnnGraphOptions{}.recall;
  const auto [exact_us, exact] = timed(1);
  const auto [default_us, found] = timed(aim);

  double hits = 0;
  for (std::size_t i = 0; i < exact.size(); ++i)
    hits += found[i] >= exact[(i / nearest * nearest) + nearest - 1] ? 1 : 0;
  const double recall = hits / static_cast<double>(exact.size());
  if (recall < aim)
    throw std::runtime_error{fmt::format("{}: the recall is {}", self.name, recall)};
  const bf::LshAdvice advice =
      bf::advise_lsh(queue, bf::Similarity::jaccard, rows, nearest, {.allow_exact = true});
  return {{.name = self.name,
           .n = self.n,
           .bifold_us = default_us,
           .peer = "exact",
           .peer_us = exact_us,
           .copy_us = {},
           .remark = fmt::format("recall {:.3f}, {}", recall,
                                 advice.exact ? "exactly"
                                              : fmt::format("by {} tables and {} candidates",
                                                            advice.index.tables.value_or(0),
                                                            advice.candidates.value_or(0)))}};
}

}  // namespace

std::vector<Case> knn_cases(const bf::DeviceInfo& device) {
  std::vector cases{with("exact_knn_128", exact_knn_case, {128, bf::Similarity::cosine}),
                    with("exact_knn_768", exact_knn_case, {768, bf::Similarity::cosine}),
                    with("euclidean_knn_128", exact_knn_case, {128, bf::Similarity::euclidean}),
                    with("euclidean_knn_768", exact_knn_case, {768, bf::Similarity::euclidean}),
                    with("text_graph", text_graph_case, {22, 12, 25}),
                    with("text_graph_close", text_graph_case, {10, 24, 28})};
  const bool is_large =
      device.kind == bf::DeviceKind::gpu && device.max_allocation_bytes >= std::size_t{3} << 30U;
  for (Case& each : cases) each.n = is_large ? 1'000'000 : 10'000;
  return cases;
}

}  // namespace bench
