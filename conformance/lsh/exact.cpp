#include "harness/generator.hpp"
#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/exact");

/// Calls `check(similarity, upload)` for sets, sparse vectors and dense ones.
template <class Check>
void in_each_form(bf::Queue& queue, std::size_t width, const Check& check) {
  for (const int form : {0, 1, 2}) {
    INFO(std::string{form == 0 ? "Jaccard" : form == 1 ? "sparse cosine" : "dense cosine"});
    check(form == 0 ? Similarity::jaccard : Similarity::cosine, [&](const HostRows& rows) {
      return form == 2 ? rows.dense(queue, width, 3) : rows.sparse(queue, 3);
    });
  }
}

TEST_CASE("an exact search finds what brute force does") {
  bf::Queue queue{device()};
  const HostRows queries = random_rows(18, 21, 2);
  for (const std::size_t count : sizes({0, 1, 3, 40, 256, 257, 1500})) {
    const HostRows data = random_rows(count, 21);
    in_each_form(queue, 21, [&](Similarity similarity, const auto& upload) {
      for (const std::size_t k : {1U, 5U, 300U}) {
        INFO(count, " rows, k = ", k);
        check_best(
            fetched(queue, bf::exact_knn(queue, similarity, upload(data), upload(queries), k)),
            similarity, data, queries);
      }
      check_found(fetched(queue, bf::exact_knn(queue, similarity, upload(data), upload({}), 2)),
                  {2});
    });
  }
}

TEST_CASE("an exact search compares long rows with short ones and values with ones") {
  bf::Queue queue{device()};
  const auto width = static_cast<u32>(std::min<std::size_t>(3001, max_size()));
  const HostRows data = random_rows(20, width);
  HostRows queries = random_rows(3, width, 2);
  queries.values.clear();
  queries.add({width - 1});
  in_each_form(queue, width, [&](Similarity similarity, const auto& upload) {
    check_best(fetched(queue, bf::exact_knn(queue, similarity, upload(data), upload(queries), 20)),
               similarity, data, queries);
  });
  const HostRows far = sets_of({{0, 0x7fffffff, 0x80000000, 0xffffffff}, {0xffffffff}, {0}});
  for (const Similarity similarity : {Similarity::jaccard, Similarity::cosine}) {
    const bf::FeatureRows rows = far.sparse(queue);
    check_best(fetched(queue, bf::exact_knn(queue, similarity, rows, rows, 3)), similarity, far,
               far);
  }
}

TEST_CASE("first_id keeps each query of an exact search from itself alone") {
  bf::Queue queue{device()};
  const HostRows data = vectors_of({{1, 2}, {1, 2}, {2}, {1, 2}, {}});
  const HostRows queries = vectors_of({{1, 2}, {2}, {1, 2}, {}});
  in_each_form(queue, 2, [&](Similarity similarity, const auto& upload) {
    const bf::FeatureRows rows = upload(data);
    check_best(fetched(queue, bf::exact_knn(queue, similarity, rows, part_of(rows, 1, 4), 5, {1})),
               similarity, data, queries, {.first_id = 1});
  });
}

TEST_CASE("[strict] cosines tie by id and fall below zero whatever the size of the values") {
  bf::Queue queue{device()};
  for (const f32 a : {1.0F, 0x1p125F, 0x1p-149F}) {
    for (const f32 b : {1.0F, 0x1p127F, 0x1p-80F, 0x1p-149F}) {
      INFO("data of about ", a, " and a query of ", b);
      const HostRows data = vectors_of(
          {{-a, 0}, {-0.0F, a}, {3 * a, 4 * a}, {}, {6 * a, 0}, {-3 * a, 4 * a}, {a, 0}, {0, -a}});
      const HostRows query = vectors_of({{b, 0}});
      const Found wanted{8, {4, 6, 2, 1, 3, 7, 5, 0}, {1, 1, 0.6F, 0, 0, 0, -0.6F, -1}, {8}};
      const auto search = [&](const bf::FeatureRows& rows, const bf::FeatureRows& asked) {
        check_found(fetched(queue, bf::exact_knn(queue, Similarity::cosine, rows, asked, 8)),
                    wanted);
        check_found(fetched(queue, bf::exact_knn(queue, Similarity::cosine, rows, asked, 5)),
                    {5, {4, 6, 2, 1, 3}, {1, 1, 0.6F, 0, 0}, {5}});
      };
      search(data.sparse(queue), query.sparse(queue));
      search(data.dense(queue, 2), query.dense(queue, 2));
    }
  }
  constexpr f32 most = std::numeric_limits<f32>::max();
  const HostRows mixed = vectors_of(
      {{most, most, -most}, {most, 1e-30F, 1}, {1e-40F, 3e-41F, -1e-42F}, {1e20F, -3e19F, 1e-20F}});
  const bf::FeatureRows rows = mixed.dense(queue, 3);
  check_best(fetched(queue, bf::exact_knn(queue, Similarity::cosine, rows, rows, 4)),
             Similarity::cosine, mixed, mixed);
}

bf::Matches as_candidates(bf::Queue& queue, std::size_t each, const std::vector<u32>& ids) {
  return {each, bf::to_device(queue, ids), {}, {}};
}

TEST_CASE("rerank finds the best of the candidates in any order and with gaps") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(500, max_size());
  const HostRows data = random_rows(count, 21), queries = random_rows(18, 21, 2);
  for (const std::size_t each : {std::size_t{1}, count / 7, count}) {
    // Query 0 has none.
    Found candidates{each, std::vector<u32>(each, bf::no_match)};
    for (std::size_t i = each; i < each * queries.size(); ++i) {
      const auto id = static_cast<u32>(count - 1 - (((i / each * 31) + (i % each)) % count));
      candidates.ids.push_back(i % 5 == 0 ? bf::no_match : id);
    }
    candidates.scores.resize(candidates.ids.size());
    candidates.counts.resize(queries.size());
    const bf::Matches given = as_candidates(queue, each, candidates.ids);
    in_each_form(queue, 21, [&](Similarity similarity, const auto& upload) {
      INFO(each, " candidates each");
      check_best(
          fetched(queue, bf::rerank(queue, similarity, upload(data), upload(queries), given, 6)),
          similarity, data, queries, {&candidates});
    });
  }
}

TEST_CASE("[strict] rerank counts a repeated candidate once") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows = sets_of({{0, 1, 2, 3}, {0, 1}, {0, 1, 2}}).sparse(queue);
  // The second query's first id is the first one's last.
  const bf::Matches given = as_candidates(queue, 5, {2, 0, 1, 0, 2, 2, 2, 2, 2, 2});
  check_found(
      fetched(queue, bf::rerank(queue, Similarity::jaccard, rows, part_of(rows, 0, 2), given, 3)),
      {3, {0, 2, 1, 2, bf::no_match, bf::no_match}, {1, 0.75F, 0.5F, 2.0F / 3, 0, 0}, {3, 1}});
}

TEST_CASE("[large] rerank goes on past the candidates that it sorts at once") {
  bf::Queue queue{device()};
  // Those are the candidates of 128 queries.
  constexpr u32 count = 130, each = 65'536;
  const HostRows data = random_rows(count, 21);
  const bf::FeatureRows rows = data.sparse(queue);
  std::vector<u32> ids(std::size_t{count} * each, bf::no_match);
  Found distinct{2, {}, std::vector<f32>(std::size_t{2} * count), std::vector<u32>(count)};
  for (u32 query = 0; query < count; ++query) {
    const std::span own = std::span{ids}.subspan(std::size_t{query} * each, each);
    distinct.ids.push_back(own.front() = own.back() = query);
    distinct.ids.push_back(own[query + 1] = (query + 7) % count);
  }
  check_best(fetched(queue, bf::rerank(queue, Similarity::cosine, rows, rows,
                                       as_candidates(queue, each, ids), 3)),
             Similarity::cosine, data, data, {&distinct});
}

TEST_CASE("[large] an exact search goes on past the queries that it takes at once") {
  bf::Queue queue{device()};
  // With the greatest k, those are 64.
  constexpr std::size_t count = 67, k = 65'536;
  const HostRows data = random_rows(count, 21);
  const bf::FeatureRows rows = data.sparse(queue);
  check_best(fetched(queue, bf::exact_knn(queue, Similarity::cosine, rows, rows, k, {0})),
             Similarity::cosine, data, data, {.first_id = 0});
  std::vector<u32> ids(count);
  ids[65] = count;
  CHECK_FAULT(queue, "is not a row of the data", 65,
              static_cast<void>(bf::rerank(queue, Similarity::jaccard, rows, rows,
                                           as_candidates(queue, 1, ids), k)));
}

TEST_CASE("[large] ids of three bytes break ties in both searches") {
  bf::Queue queue{device()};
  constexpr u32 count = 66'000;
  std::vector<u32> hashes(count, bf::no_hash);
  HostRows data;
  for (u32 id = 0; id < count; ++id) {
    const bool alike = id == 300 || id == 65'535 || id == 65'536 || id >= 65'791;
    if (alike) hashes[id] = 1;
    data.add({alike ? 1U : 0U});
  }
  const Found wanted{5, {300, 65'535, 65'536, 65'791, 65'792}, {1, 1, 1, 1, 1}, {5}};
  const bf::FeatureRows rows = data.sparse(queue);
  check_found(
      fetched(queue, bf::exact_knn(queue, Similarity::jaccard, rows, part_of(rows, 300, 1), 5)),
      wanted);
  bf::LshIndex index{queue, LshFamily::custom, count, {1, 1, 0, 256}};
  const bf::Buffer<u32> on_device = bf::to_device(queue, hashes);
  index.add_hashes(queue, on_device);
  check_found(fetched(queue, index.query_hashes(queue, on_device.subspan(300, 1), 5)), wanted);
}

TEST_CASE("a candidate that is no row raises a fault that names its query") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows = sets_of({{0}, {1}, {2}}).sparse(queue);
  for (const u32 bad : {3U, bf::no_match - 1}) {
    const bf::Matches given = as_candidates(queue, 2, {0, bf::no_match, 2, bad, bad, 1});
    CHECK_FAULT(queue, "rerank: a query's candidate is not a row of the data", 1,
                static_cast<void>(bf::rerank(queue, Similarity::cosine, rows, rows, given, 2)));
  }
}

TEST_CASE("[random] an exact search finds what brute force does") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const u32 width = 1 + generator.below(70);
    const std::array counts{generator.size(1200), generator.size(20), generator.size(300) + 1};
    const HostRows data = random_rows(counts[0], width, generator.bits());
    const HostRows queries = random_rows(counts[1], width, generator.bits());
    in_each_form(queue, width, [&](Similarity similarity, const auto& upload) {
      const bf::Matches found =
          bf::exact_knn(queue, similarity, upload(data), upload(queries), counts[2]);
      check_best(fetched(queue, found), similarity, data, queries);
    });
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
