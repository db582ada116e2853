// The data comes from std::mt19937_64 and correctly rounded arithmetic, so it is the same anywhere.

#include <set>

#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/advice");

constexpr std::size_t top = 10;

/// Each row has `common` words, of which the first few are in most rows, and `own` of the 25 words
/// of a topic that it shares with some 20 others.
HostRows topical_rows(std::size_t count, std::size_t common, std::size_t own) {
  std::mt19937_64 engine{1};
  HostRows rows;
  while (rows.size() < count) {
    std::set<u32> row;
    const u64 topic = engine() % ((count / 20) + 1);
    while (row.size() < own) row.insert(static_cast<u32>(20'000 + (25 * topic) + (engine() % 25)));
    for (std::size_t i = 0; i < common; ++i) {
      const u64 below = u64{2} << (engine() % 14);
      row.insert(static_cast<u32>(engine() % below));
    }
    rows.add({row.begin(), row.end()});
  }
  return rows;
}

/// Rows of 32 values near a plane of four dimensions, which lies far from the origin.
HostRows offset_rows(std::size_t count) {
  std::mt19937_64 engine{1};
  const auto drawn = [&] { return (static_cast<f32>(engine() >> 40U) * 0x1p-23F) - 1; };
  std::array<std::array<f32, 32>, 4> axes{};
  for (auto& axis : axes) std::ranges::generate(axis, drawn);
  std::vector rows(count, std::vector<f32>(32, 40));
  for (std::vector<f32>& row : rows) {
    for (const auto& axis : axes) {
      const f32 along = drawn();
      for (std::size_t i = 0; i < row.size(); ++i) row[i] += along * axis.at(i);
    }
  }
  return vectors_of(rows);
}

f64 recall_of(const Found& got, const Found& exact, Similarity similarity) {
  f64 hits = 0;
  for (std::size_t i = 0; i < exact.ids.size(); ++i) {
    const f32 last = exact.scores[(i / top * top) + top - 1];
    const bool is_near =
        similarity == Similarity::euclidean ? got.scores[i] <= last : got.scores[i] >= last;
    if (got.ids[i] != bf::no_match && is_near) ++hits;
  }
  return hits / static_cast<f64>(exact.ids.size());
}

/// Follows the advice, and returns the recall of all the rows' graph.
f64 advised_recall(bf::Queue& queue, Similarity similarity, const bf::FeatureRows& rows,
                   std::size_t count, const bf::LshAdviceOptions& options = {}) {
  const bf::LshAdvice advice = bf::advise_lsh(queue, similarity, rows, top, options);
  REQUIRE_FALSE(advice.exact);
  bf::LshIndex index{queue, advice.family, count, advice.index};
  index.add(queue, rows);
  const Found got =
      fetched(queue, index.query(queue, rows, top, {rows, advice.candidates, 0, similarity}));
  const f64 recall = recall_of(
      got, fetched(queue, bf::exact_knn(queue, similarity, rows, rows, top, {0})), similarity);
  CHECK_LT(std::abs(advice.recall - recall), 0.05);
  return recall;
}

TEST_CASE("[strict] the advised index reaches its recall on text-like rows") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(2000, max_size());
  const bf::FeatureRows rows = topical_rows(count, 22, 12).sparse(queue);
  for (const f32 recall : {0.6F, 0.9F, 0.98F})
    CHECK_GE(advised_recall(queue, Similarity::jaccard, rows, count, {.recall = recall}), recall);
}

TEST_CASE("[strict] the advised index reaches its recall on rows with a common offset") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(800, max_size());
  const bf::FeatureRows rows = offset_rows(count).dense(queue, 32);
  for (const Similarity similarity : {Similarity::cosine, Similarity::euclidean})
    CHECK_GE(advised_recall(queue, similarity, rows, count), 0.9);
}

TEST_CASE("[strict] advice keeps the options that are given and tells what they reach") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(400, max_size());
  const bf::FeatureRows rows = topical_rows(count, 22, 12).sparse(queue);
  const bf::LshAdviceOptions options{.index = {.tables = 2, .hashes_per_table = 4, .seed = 7},
                                     .candidates = 11,
                                     .allow_exact = true};
  const bf::LshAdvice advice = bf::advise_lsh(queue, Similarity::jaccard, rows, top, options);
  CHECK((advice.index.tables == 2U && advice.index.hashes_per_table == 4U &&
         advice.index.seed == 7 && advice.candidates == 11U));
  CHECK_LT(advised_recall(queue, Similarity::jaccard, rows, count, options), 0.5);

  bf::LshIndex index{queue, advice.family, count, advice.index};
  index.add(queue, rows);
  check_found(fetched(queue, bf::knn_graph(queue, Similarity::jaccard, rows, top,
                                           {options.index, true, 11})),
              fetched(queue, index.query(queue, rows, top, {rows, 11, 0})));
  CHECK_FALSE(bf::advise_lsh(queue, Similarity::jaccard, rows, top, {.rerank = false}).candidates);
}

TEST_CASE("advice fits the hashes of a table to the options that are given") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows = random_rows(std::min<std::size_t>(60, max_size()), 16).sparse(queue);
  const auto advised = [&](Similarity similarity, const bf::LshOptions& index) {
    return bf::advise_lsh(queue, similarity, rows, 2, {.index = index, .candidates = 8}).index;
  };
  CHECK_EQ(advised(Similarity::cosine, {.tables = 2, .bucket_bits = 12}).bucket_bits, 12U);
  CHECK_GE(advised(Similarity::jaccard, {.tables = 2, .insert_probes = 6}).hashes_per_table, 5U);
  CHECK_GT(bf::LshIndex::memory_bytes(LshFamily::projections, 100'000, {.tables = 1024}), 0);
}

TEST_CASE("[large] the choice of an index depends on the rows alone and loses no row of zeros") {
  bf::Queue queue{device()};
  const auto is_exact = [&](Similarity similarity, const bf::FeatureRows& rows) {
    return bf::advise_lsh(queue, similarity, rows, top, {.allow_exact = true}).exact;
  };
  const HostRows sets = topical_rows(24'000, 0, 24);
  const HostRows first{{sets.offsets.begin(), sets.offsets.begin() + 6001},
                       {sets.columns.begin(), sets.columns.begin() + (6000L * 24)}};
  CHECK_EQ(is_exact(Similarity::jaccard, part_of(sets.sparse(queue), 0, 6000)),
           is_exact(Similarity::jaccard, first.sparse(queue)));

  HostRows points = offset_rows(60'000);
  for (f32& value : points.values) value -= 40;
  CHECK_FALSE(is_exact(Similarity::euclidean, points.dense(queue, 32)));
  points.add({}, {});
  CHECK(is_exact(Similarity::euclidean, points.dense(queue, 32)));
}

TEST_CASE("a small graph is exact") {
  bf::Queue queue{device()};
  const HostRows data = topical_rows(std::min<std::size_t>(300, max_size()), 22, 12);
  const bf::FeatureRows rows = data.sparse(queue);
  CHECK(bf::advise_lsh(queue, Similarity::jaccard, rows, top, {.allow_exact = true}).exact);
  check_best(fetched(queue, bf::knn_graph(queue, Similarity::jaccard, rows, top)),
             Similarity::jaccard, data, data, {.first_id = 0});
}

TEST_CASE("[slow] a large graph takes an index only where one is quicker") {
  bf::Queue queue{device()};
  constexpr std::size_t count = 300'000, checked = 2000;
  const bf::FeatureRows close = topical_rows(count, 8, 22).sparse(queue);
  CHECK_FALSE(bf::advise_lsh(queue, Similarity::jaccard, close, top, {.allow_exact = true}).exact);
  CHECK(bf::advise_lsh(queue, Similarity::jaccard, close, top, {.recall = 1, .allow_exact = true})
            .exact);
  const Found graph = fetched(queue, bf::knn_graph(queue, Similarity::jaccard, close, top));
  const bf::Matches exact =
      bf::exact_knn(queue, Similarity::jaccard, close, part_of(close, 0, checked), top, {0});
  CHECK_GE(recall_of(graph.part(0, checked), fetched(queue, exact), Similarity::jaccard), 0.9);

  const bf::FeatureRows unrelated = topical_rows(count, 30, 0).sparse(queue);
  CHECK(bf::advise_lsh(queue, Similarity::jaccard, unrelated, top, {.allow_exact = true}).exact);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
