// A CPU gives each row or query to one work-item, and a GPU to a group. These cases also run on a
// CPU that poses as a GPU, so between them they reach every kernel that has both forms.

#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/queries");

/// Each 0 or 1. A row is in about one of `rarity` tables.
std::vector<u32> few_hashes(const bf::LshIndex& index, std::size_t rows, u32 rarity, u64 seed) {
  std::vector<u32> hashes = random_values<u32>(rows * index.hashes_per_row(), seed);
  const std::size_t each = index.options().hashes_per_table.value_or(0);
  for (std::size_t at = 0; at < hashes.size(); at += each) {
    const u32 bits = hashes[at];
    for (std::size_t i = at; i < at + each; ++i) hashes[i] %= 2;
    if ((bits >> 8U) % rarity != 0) hashes[at + ((bits >> 24U) % each)] = bf::no_hash;
  }
  return hashes;
}

/// A row's hashes for one table, which are each 0 or 1, as the bits of a word.
struct Signature {
  u32 row, table, bits;
};

std::vector<Signature> signatures_of(const bf::LshOptions& options, std::span<const u32> hashes) {
  const u32 each = options.hashes_per_table.value_or(1), tables = options.tables.value_or(1);
  std::vector<Signature> all;
  for (u32 i = 0; i < hashes.size() / each; ++i) {
    const std::span own = hashes.subspan(std::size_t{i} * each, each);
    if (std::ranges::find(own, bf::no_hash) != own.end()) continue;
    u32 bits = 0;
    for (u32 place = 0; place < each; ++place) bits |= own[place] << place;
    all.push_back({i / tables, i % tables, bits});
  }
  return all;
}

/// How many of a query's probes meet a row whose signature differs in these bits.
u32 meetings(LshFamily family, const bf::LshOptions& options, u32 differing) {
  const auto changed_by = [](unsigned probe) { return (1U << probe) / 2; };
  u32 count = 0;
  for (unsigned asked = 0; asked < options.query_probes; ++asked) {
    for (unsigned entered = 0; entered < options.insert_probes; ++entered) {
      const bool meet = family == LshFamily::projections
                            ? differing == (changed_by(asked) ^ changed_by(entered))
                            : asked == entered && (differing & ~changed_by(asked)) == 0;
      if (meet) ++count;
    }
  }
  return count;
}

/// What an index finds while its reservoirs have room and no two signatures share a bucket.
Found most_collisions(const bf::LshIndex& index, std::span<const u32> rows,
                      std::span<const u32> queries, std::size_t k,
                      std::optional<std::size_t> first_id = {}) {
  const bf::LshOptions& options = index.options();
  const LshFamily family = index.family();
  const std::size_t each = index.hashes_per_row();
  std::vector<std::vector<Signature>> tables(options.tables.value_or(0));
  for (const Signature& row : signatures_of(options, rows)) tables[row.table].push_back(row);

  Found found{k};
  for (std::size_t query = 0; query < queries.size() / each; ++query) {
    std::vector<u32> counts(rows.size() / each);
    for (const Signature& asked : signatures_of(options, queries.subspan(query * each, each))) {
      for (const Signature& row : tables[asked.table])
        counts[row.row] += meetings(family, options, row.bits ^ asked.bits);
    }
    if (first_id) counts.at(*first_id + query) = 0;
    std::vector<std::pair<u32, u32>> met;
    for (u32 id = 0; id < counts.size(); ++id) {
      if (counts[id] != 0) met.emplace_back(id, counts[id]);
    }
    std::ranges::stable_sort(met, std::greater{}, &std::pair<u32, u32>::second);
    found.counts.push_back(static_cast<u32>(std::min(k, met.size())));
    met.resize(k, {bf::no_match, 0});
    for (const auto& [id, count] : met) {
      found.ids.push_back(id);
      found.scores.push_back(static_cast<f32>(count));
    }
  }
  return found;
}

void check_collisions(bf::Queue& queue, LshFamily family, const bf::LshOptions& options,
                      std::size_t count, u32 rarity, std::size_t asked,
                      std::initializer_list<std::size_t> places) {
  INFO(count, " rows; probes: ", options.insert_probes, " and ", options.query_probes);
  bf::LshIndex index{queue, family, count, options};
  const std::vector<u32> rows = few_hashes(index, count, rarity, 1);
  std::vector<u32> queries = few_hashes(index, asked, 1, 2);
  queries.at(index.hashes_per_row()) = bf::no_hash;
  Fenced added{queue, rows, 3};
  index.add_hashes(queue, added.span());
  for (const std::size_t k : places) {
    INFO("k = ", k);
    check_found(fetched(queue, index.query_hashes(queue, Fenced{queue, queries, 1}.span(), k)),
                most_collisions(index, rows, queries, k));
  }
  const std::size_t first = count - std::min<std::size_t>(count, 3);
  const std::size_t start = first * index.hashes_per_row();
  check_found(fetched(queue, index.query_hashes(queue, added.span().subspan(start), 9, {first})),
              most_collisions(index, rows, std::span{rows}.subspan(start), 9, first));
}

TEST_CASE("a query finds the rows that collide most and the lower id on a tie") {
  bf::Queue queue{device()};
  for (const std::size_t count : sizes({1, 60, 256, 257, 900}))
    check_collisions(queue, LshFamily::custom, {5, 2, 8, 160}, count, 2, 20, {1, 10, 300});
  // Counts that need more than a byte.
  for (const std::size_t count : sizes({101}))
    check_collisions(queue, LshFamily::projections, {600, 1, 1, 101}, count, 1, 5, {7, 50});
}

TEST_CASE("a probe flips one projection or leaves out one hash") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(150, max_size());
  for (const auto& [entered, asked] : {std::pair{1U, 5U}, {5U, 1U}, {3U, 2U}, {5U, 5U}})
    check_collisions(queue, LshFamily::projections, {3, 4, 4, 99, entered, asked}, count, 1, 9,
                     {99});
  for (const auto& [entered, asked] : {std::pair{4U, 1U}, {3U, 2U}, {4U, 4U}}) {
    for (const LshFamily family : {LshFamily::minhash, LshFamily::custom})
      check_collisions(queue, family, {2, 3, 12, 64, entered, asked}, count, 1, 9, {99});
  }
}

TEST_CASE("signatures wider than a table tell all their hashes apart") {
  bf::Queue queue{device()};
  std::vector<u32> rows(std::size_t{33} * 32);
  for (std::size_t i = 0; i < 32; ++i) rows[i * 33] = 1;
  for (const LshFamily family : {LshFamily::projections, LshFamily::custom}) {
    bf::LshIndex index{queue, family, 0, {1, 32, 15, 2}};
    index.add_hashes(queue, bf::to_device(queue, rows));
    check_found(fetched(queue, index.query_hashes(queue, bf::to_device(queue, rows), 2)),
                most_collisions(index, rows, rows, 2));
  }
}

TEST_CASE("a query may have more candidates than local memory holds") {
  bf::Queue queue{device()};
  // Up to 2^18 candidates, and about 830 rows in a bucket. There are more queries than the tables
  // that count them at once. Simulators have little local memory, and get a smaller index.
  const bf::LshOptions options{max_size() < 1000 ? 2 : 64, 3, 3, 1024, 1, 4};
  check_collisions(queue, LshFamily::projections, options,
                   std::min<std::size_t>(40'000, max_size()), 6, max_size() < 1000 ? 9 : 23, {600});
}

TEST_CASE("a query that re-ranks gives the most similar of the rows that collide most") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(600, max_size());
  const HostRows data = random_rows(count, 24), asked = random_rows(count / 10, 24, 2);
  for (const auto& [similarity, dense] : {std::pair{Similarity::jaccard, false},
                                          {Similarity::cosine, false},
                                          {Similarity::cosine, true}}) {
    const bf::FeatureRows rows = dense ? data.dense(queue, 24, 1) : data.sparse(queue, 1);
    const bf::FeatureRows queries = dense ? asked.dense(queue, 24, 5) : asked.sparse(queue, 5);
    bf::LshIndex index{
        queue,
        similarity == Similarity::jaccard ? LshFamily::minhash : LshFamily::projections,
        count,
        {8, 2, 4, 32}};
    index.add(queue, rows);
    const bf::Buffer<u32> hashes = bf::to_device(queue, hashes_of(queue, index, queries));
    // By default, four times k are re-ranked.
    for (const std::optional<std::size_t> places : {std::optional<std::size_t>{}, {5}, {300}}) {
      const Found candidates =
          fetched(queue, index.query_hashes(queue, hashes, places.value_or(20)));
      check_found(fetched(queue, index.query(queue, queries, candidates.k)), candidates);
      check_best(fetched(queue, index.query(queue, queries, 5, {rows, places})), similarity, data,
                 asked, {&candidates});
    }
  }
}

TEST_CASE("[large] by default a query re-ranks under 2% of the rows and at most 512") {
  bf::Queue queue{device()};
  for (const auto& [count, candidates] : {std::pair{1000U, 19U}, {1001U, 20U}, {30'000U, 512U}}) {
    INFO(count, " rows");
    // The first 600 rows collide alike, so the lowest ids are re-ranked. The last of those is best.
    std::vector<u32> hashes(count, bf::no_hash);
    std::fill_n(hashes.begin(), 600, 0);
    std::vector<std::vector<f32>> vectors(count);
    for (u32 id = 0; id < count; ++id) vectors[id] = {static_cast<f32>(id), 1000};
    const bf::FeatureRows rows = vectors_of(vectors).dense(queue, 2);
    bf::LshIndex index{queue, LshFamily::projections, count, {1, 1, 0, 600}};
    index.add_hashes(queue, bf::to_device(queue, hashes));
    const bf::FeatureRows query = vectors_of({{1, 0}}).dense(queue, 2);
    check_bits(fetched(queue, index.query(queue, query, 1, {rows})).ids, {candidates - 1});
  }
}

TEST_CASE("a graph has what an index of all rows finds and no row matches itself") {
  bf::Queue queue{device()};
  const std::size_t half = std::min<std::size_t>(150, max_size() / 2);
  HostRows data = random_rows(half, 200);
  const HostRows once = data;
  for (std::size_t i = 1; i <= half; ++i)
    data.offsets.push_back(once.offsets[i] + once.offsets[half]);
  data.columns.insert(data.columns.end(), once.columns.begin(), once.columns.end());
  data.values.insert(data.values.end(), once.values.begin(), once.values.end());
  const bf::FeatureRows rows = data.sparse(queue);
  const bf::LshOptions options{16, 6, 6, 24};
  for (const auto& [similarity, family] : {std::pair{Similarity::jaccard, LshFamily::minhash},
                                           {Similarity::cosine, LshFamily::projections}}) {
    bf::LshIndex index{queue, family, 2 * half, options};
    index.add(queue, rows);
    const Found plain = fetched(queue, bf::knn_graph(queue, similarity, rows, 9, {options, false}));
    check_found(plain, fetched(queue, index.query(queue, rows, 9, {.first_id = 0})));
    const Found ranked =
        fetched(queue, bf::knn_graph(queue, similarity, rows, 4, {options, true, 9}));
    check_best(ranked, similarity, data, data, {&plain, 0});

    std::vector<u32> best, twins;
    for (std::size_t row = 0; row < 2 * half; ++row) {
      const bool empty = data.offsets[row] == data.offsets[row + 1];
      twins.push_back(empty ? bf::no_match : static_cast<u32>((row + half) % (2 * half)));
      best.push_back(ranked.ids[row * 4]);
      CHECK_EQ(std::ranges::count(plain.part(row, 1).ids, row), 0);
    }
    check_bits(best, twins);
  }
}

TEST_CASE("five matches among three rows are three and row 0 may be the best") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows = sets_of({{0, 1, 2, 3}, {0, 1}, {0, 1, 2}}).sparse(queue);
  const bf::FeatureRows queries = sets_of({{0, 1, 2, 3}, {}}).sparse(queue);
  constexpr u32 none = bf::no_match;
  for (const LshFamily family : {LshFamily::minhash, LshFamily::projections}) {
    bf::LshIndex index{queue, family, 3};
    index.add(queue, rows);
    for (const bf::LshQueryOptions& options : {bf::LshQueryOptions{}, {.rerank = rows}}) {
      const Found found = fetched(queue, index.query(queue, queries, 5, options));
      check_bits(found.ids, {0, 2, 1, none, none, none, none, none, none, none});
      check_bits(found.counts, {3, 0});
      CHECK_EQ(found.scores[0], options.rerank ? 1 : index.options().tables.value_or(0));
    }
  }
}

TEST_CASE("an index takes no rows and no queries and never finds an empty row") {
  bf::Queue queue{device()};
  const bf::FeatureRows two = sets_of({{}, {5}}).sparse(queue);
  const Found blank{1, {bf::no_match, bf::no_match}, {0, 0}, {0, 0}};
  for (const auto& [similarity, family] : {std::pair{Similarity::jaccard, LshFamily::minhash},
                                           {Similarity::cosine, LshFamily::projections}}) {
    for (const bf::FeatureRows& nothing : {bf::FeatureRows{}, HostRows{}.sparse(queue)}) {
      bf::LshIndex index{queue, family, 0, {.tables = 4}};
      index.add(queue, nothing);
      index.add_hashes(queue, {});
      index.hash(queue, nothing, {});
      CHECK_EQ(index.size(), 0);
      check_found(fetched(queue, index.query(queue, two, 1)), blank);
      check_found(fetched(queue, index.query(queue, two, 1, {nothing})), blank);
      index.add(queue, two);
      check_found(fetched(queue, index.query(queue, two, 1, {two})),
                  {1, {bf::no_match, 1}, {0, 1}, {0, 1}});
      check_found(fetched(queue, index.query(queue, nothing, 3, {two, {}, 2})), {3});
      check_found(fetched(queue, index.query_hashes(queue, {}, 3)), {3});
      check_found(fetched(queue, bf::knn_graph(queue, similarity, nothing, 3)), {3});
    }
    check_found(fetched(queue, bf::knn_graph(queue, similarity, two, 1, {{.tables = 4}})), blank);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
