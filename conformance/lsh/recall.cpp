// The data comes from std::mt19937_64 and correctly rounded arithmetic, so it is the same anywhere.

#include <numeric>
#include <set>

#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/recall");

// The first rows are the queries, and the last their planted neighbours.
constexpr std::size_t corpus_rows = 100'000, corpus_queries = 200, planted_each = 10;
constexpr std::size_t unrelated_rows = corpus_rows - (corpus_queries * planted_each);

/// The similarity of a planted row to its query.
f64 planted_at(std::size_t planted, f64 first, f64 last) {
  return first + ((last - first) * static_cast<f64>(planted % planted_each) / (planted_each - 1));
}

/// From 40 to 119 words a row, of a million by Zipf's law.
HostRows text_like_rows() {
  std::mt19937_64 engine{1};
  std::vector<f64> sums(1'000'000);
  f64 total = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = total += 1 / static_cast<f64>(i + 1);
  const auto word = [&] {
    const f64 drawn = static_cast<f64>(engine() >> 11U) * 0x1p-53 * total;
    return static_cast<u32>(std::ranges::lower_bound(sums, drawn) - sums.begin());
  };

  HostRows rows;
  while (rows.size() < unrelated_rows) {
    std::set<u32> row;
    for (const u64 length = 40 + (engine() % 80); row.size() < length;) row.insert(word());
    rows.add({row.begin(), row.end()});
  }
  for (std::size_t planted = 0; rows.size() < corpus_rows; ++planted) {
    const u64 start = rows.offsets[planted / planted_each];
    const std::span query =
        std::span{rows.columns}.subspan(start, rows.offsets[(planted / planted_each) + 1] - start);
    const f64 jaccard = planted_at(planted, 0.3, 0.9);
    const f64 shared = std::round(static_cast<f64>(query.size()) * 2 * jaccard / (1 + jaccard));
    std::set<u32> row;
    while (row.size() < static_cast<std::size_t>(shared))
      row.insert(query[engine() % query.size()]);
    while (row.size() < query.size()) {
      if (const u32 other = word(); !std::ranges::binary_search(query, other)) row.insert(other);
    }
    rows.add({row.begin(), row.end()});
  }
  return rows;
}

/// Nearly normal values.
std::vector<f32> embedding_like_values(std::size_t width) {
  std::mt19937_64 engine{1};
  std::vector<f32> values(corpus_rows * width);
  for (f32& value : values) {
    const auto parts = std::bit_cast<std::array<i16, 4>>(engine());
    value = static_cast<f32>(std::accumulate(parts.begin(), parts.end(), 2)) * 0x1p-15F;
  }
  const auto dot = [](std::span<const f32> a, std::span<const f32> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  for (std::size_t planted = 0; planted < corpus_rows - unrelated_rows; ++planted) {
    const std::span query = std::span{values}.subspan(planted / planted_each * width, width);
    const std::span row = std::span{values}.subspan((unrelated_rows + planted) * width, width);
    const f64 along = dot(row, query) / dot(query, query), cosine = planted_at(planted, 0.7, 0.95);
    for (std::size_t i = 0; i < width; ++i) row[i] = static_cast<f32>(row[i] - (along * query[i]));
    const f64 across = std::sqrt((1 - (cosine * cosine)) * dot(query, query) / dot(row, row));
    for (std::size_t i = 0; i < width; ++i)
      row[i] = static_cast<f32>((cosine * query[i]) + (across * row[i]));
  }
  return values;
}

void check_recall(bf::Queue& queue, LshFamily family, Similarity similarity,
                  const bf::FeatureRows& rows, f64 least, f64 most) {
  constexpr std::size_t k = planted_each;
  const bf::FeatureRows queries = part_of(rows, 0, corpus_queries);
  const Found exact = fetched(queue, bf::exact_knn(queue, similarity, rows, queries, k, {0}));
  bf::LshIndex index{queue, family, corpus_rows};
  index.add(queue, rows);
  const Found got = fetched(queue, index.query(queue, queries, k, {.rerank = rows, .first_id = 0}));
  // So about half a percent of the rows were re-ranked.
  check_found(got, fetched(queue, index.query(queue, queries, k, {rows, 512, 0})));

  std::size_t hits = 0, as_planted = 0;
  for (std::size_t i = 0; i < exact.ids.size(); ++i) {
    if (got.scores[i] >= exact.scores[(i / k * k) + k - 1]) ++hits;
    if (exact.ids[i] == unrelated_rows + (i / k * k) + (k - 1 - (i % k)) &&
        std::abs(exact.scores[i] - planted_at(i, most, least)) < 0.025)
      ++as_planted;
  }
  const f64 recall = static_cast<f64>(hits) / static_cast<f64>(exact.ids.size());
  MESSAGE("the recall of the top 10 is ", recall);
  CHECK_GE(recall, 0.9);
  CHECK_EQ(as_planted, exact.ids.size());
}

TEST_CASE("[slow] the defaults find nine in ten of the nearest among 100000 text-like rows") {
  bf::Queue queue{device()};
  check_recall(queue, LshFamily::minhash, Similarity::jaccard, text_like_rows().sparse(queue), 0.3,
               0.9);
}

TEST_CASE("[slow] the defaults find nine in ten of the nearest among 100000 dense rows") {
  bf::Queue queue{device()};
  const bf::Buffer<f32> values = bf::to_device(queue, embedding_like_values(128));
  check_recall(queue, LshFamily::projections, Similarity::cosine, bf::DenseRows{values, 128}, 0.7,
               0.95);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
