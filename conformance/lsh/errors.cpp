#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/errors");

using Refusal = bf::InvalidArgument;

void check_faults_name_row_2(bf::Queue& queue, Similarity similarity, const bf::FeatureRows& good,
                             const bf::FeatureRows& bad) {
  const auto check = [&](const std::string& start, const auto& call) {
    const std::string text = message_of<bf::KernelFault>([&] {
      static_cast<void>(call());
      queue.finish();
    });
    CHECK_MESSAGE((contains(text, start) && contains(text, "(first at index 2)")), text);
  };
  const bf::LshOptions options{2, 2, 1, 4};
  bf::LshIndex index{
      queue, similarity == Similarity::jaccard ? LshFamily::minhash : LshFamily::projections, 4,
      options};
  index.add(queue, good);
  const bf::Matches all = bf::exact_knn(queue, similarity, good, good, 4);
  const Found before = fetched(queue, all);
  bf::Buffer<u32> hashes{queue, 16};
  check("exact_knn: one of the data's rows",
        [&] { return bf::exact_knn(queue, similarity, bad, good, 4); });
  check("exact_knn: one of the queries",
        [&] { return bf::exact_knn(queue, similarity, good, bad, 4); });
  check("rerank: one of the data's rows",
        [&] { return bf::rerank(queue, similarity, bad, good, all, 4); });
  check("rerank: one of the queries",
        [&] { return bf::rerank(queue, similarity, good, bad, all, 4); });
  check("knn_graph: one of the",
        [&] { return bf::knn_graph(queue, similarity, bad, 2, {options}); });
  check("advise_lsh: one of the rows", [&] { return bf::advise_lsh(queue, similarity, bad, 2); });
  check("advise_lsh: one of the queries",
        [&] { return bf::advise_lsh(queue, similarity, good, 2, {.queries = bad}); });
  check("LshIndex::query: one of the queries", [&] { return index.query(queue, bad, 2); });
  check("LshIndex::query: one of the data's rows",
        [&] { return index.query(queue, good, 2, {bad}); });
  check("LshIndex::hash: one of the rows", [&] { index.hash(queue, bad, hashes); });
  check("LshIndex::add: one of the rows", [&] { index.add(queue, bad); });
  check_found(fetched(queue, bf::exact_knn(queue, similarity, good, good, 4)), before);
}

TEST_CASE("a row with bad offsets or columns raises a fault that names it") {
  bf::Queue queue{device()};
  const std::vector<u32> ascending{0, 1, 2, 3, 4, 5};
  const bf::FeatureRows good = HostRows{{0, 1, 2, 4, 6}, ascending}.sparse(queue);
  const std::vector<HostRows> bad{{{0, 1, 2, 1, 6}, ascending},
                                  {{0, 1, 2, 7, 7}, ascending},
                                  {{0, 1, 2, u64{1} << 40U, ~u64{0}}, ascending},
                                  {{0, 1, 2, 4, 6}, {0, 1, 3, 2, 5, 4}},
                                  {{0, 1, 2, 4, 6}, {0, 1, 2, 2, 4, 5}}};
  for (std::size_t i = 0; i < bad.size(); ++i) {
    INFO("flaw ", i);
    for (const Similarity similarity : {Similarity::jaccard, Similarity::cosine})
      check_faults_name_row_2(queue, similarity, good, bad[i].sparse(queue));
  }
}

TEST_CASE("a row with a value that is not finite raises a fault that names it") {
  bf::Queue queue{device()};
  const HostRows good = vectors_of({{1}, {1, 2}, {3, 4}, {5, 6}});
  for (const f32 value :
       {std::numeric_limits<f32>::quiet_NaN(), -std::numeric_limits<f32>::infinity()}) {
    const HostRows bad = vectors_of({{1}, {1, 2}, {3, value}, {value, 6}});
    check_faults_name_row_2(queue, Similarity::cosine, good.sparse(queue), bad.sparse(queue));
    check_faults_name_row_2(queue, Similarity::cosine, good.dense(queue, 2), bad.dense(queue, 2));
  }
}

TEST_CASE("options that make no index are refused") {
  bf::Queue queue{device()};
  const auto refuses = [&](const std::string& cause, const bf::LshOptions& options,
                           LshFamily family = LshFamily::minhash) {
    CHECK_REFUSED(Refusal, "LshIndex: " + cause, bf::LshIndex{queue, family, 100, options});
    CHECK_REFUSED(Refusal, "LshIndex::memory_bytes: " + cause,
                  bf::LshIndex::memory_bytes(family, 100, options));
  };
  refuses("there is no family 3", {}, std::bit_cast<LshFamily>(3));
  refuses("tables is 0, but must be from 1 to 1024", {.tables = 0});
  refuses("tables is 1025", {.tables = 1025});
  refuses("hashes_per_table is 0", {.hashes_per_table = 0});
  refuses("hashes_per_table is 33", {.hashes_per_table = 33}, LshFamily::projections);
  for (const LshFamily family : {LshFamily::minhash, LshFamily::projections})
    refuses("bucket_bits is 31", {.bucket_bits = 31}, family);
  refuses("reservoir_size is 0", {.reservoir_size = 0});
  refuses("reservoir_size is 1025", {.reservoir_size = 1025});
  refuses("insert_probes is 0", {.insert_probes = 0});
  refuses("insert_probes is 4, but must be from 1 to 3",
          {.hashes_per_table = 2, .insert_probes = 4});
  refuses("query_probes is 0", {.query_probes = 0});
  refuses("query_probes is 4", {.hashes_per_table = 2, .query_probes = 4}, LshFamily::projections);
  for (const LshFamily family : {LshFamily::minhash, LshFamily::custom})
    refuses("query_probes is 2, but insert_probes is only 1", {.query_probes = 2}, family);
  refuses("241 tables of 17 hashes are more than 4096", {241, 17});
  refuses("1024 tables times 2 probes times reservoirs of 513", {1024, 1, 0, 513, 2, 2});
  refuses("3 tables of 2^30 buckets", {3, 1, 30});
  for (const f32 fraction : {0.0F, -1.0F, 1.001F, std::numeric_limits<f32>::quiet_NaN()})
    refuses("reservoir_fraction", {.reservoir_fraction = fraction});
  CHECK_REFUSED(Refusal, "knn_graph: tables is 0",
                bf::knn_graph(queue, Similarity::cosine, {}, 1, {{.tables = 0}}));

  const bf::LshOptions vast{2, 1, 30, 1024};
  CHECK_EQ(bf::LshIndex::memory_bytes(LshFamily::custom, 0, vast), u64{1025} << 33U);
  const Squeeze squeeze{1000};
  CHECK_REFUSED(bf::OutOfMemory, "LshIndex: ", bf::LshIndex{queue, LshFamily::custom, 0, vast});
}

TEST_CASE("the default options make an index for any number of rows") {
  for (const LshFamily family : {LshFamily::minhash, LshFamily::projections, LshFamily::custom}) {
    for (unsigned bits = 0; bits < 64; ++bits)
      CHECK_NOTHROW(static_cast<void>(bf::LshIndex::memory_bytes(family, u64{1} << bits)));
    CHECK_GT(bf::LshIndex::memory_bytes(family, 100'000), bf::LshIndex::memory_bytes(family, 1000));
  }
}

TEST_CASE("the default options are the documented ones") {
  bf::Queue queue{device()};
  const auto check = [&](LshFamily family, std::size_t rows, bf::LshOptions options,
                         const std::array<unsigned, 4>& wanted) {
    INFO(rows, " rows");
    options.reservoir_fraction = 1e-12F;  // to take no memory
    const bf::LshOptions got = bf::LshIndex{queue, family, rows, options}.options();
    CHECK((got.tables == wanted[0] && got.hashes_per_table == wanted[1] &&
           got.bucket_bits == wanted[2] && got.reservoir_size == wanted[3]));
  };
  check(LshFamily::minhash, 0, {}, {128, 3, 1, 64});
  check(LshFamily::minhash, 1U << 20U, {}, {128, 3, 16, 64});
  check(LshFamily::minhash, (1U << 20U) + 1, {}, {128, 3, 17, 32});
  check(LshFamily::custom, 1U << 30U, {}, {64, 3, 24, 32});
  check(LshFamily::projections, 0, {}, {128, 1, 1, 64});
  check(LshFamily::projections, 100'000, {}, {128, 12, 12, 64});
  check(LshFamily::projections, 100'000, {.bucket_bits = 30}, {128, 12, 12, 64});
  check(LshFamily::projections, 100'000, {.hashes_per_table = 20}, {128, 20, 13, 64});
  CHECK_EQ(bf::LshIndex::memory_bytes(LshFamily::minhash, 100'000), std::size_t{260} << 20U);
}

TEST_CASE("an index refuses rows and hashes and queries that do not suit it and stays as it was") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows = sets_of({{0}, {0, 1}, {1}}).sparse(queue);
  const bf::FeatureRows dense = sets_of({{0}, {0, 1}, {1}}).dense(queue, 2);
  bf::Buffer<u32> hashes = bf::to_device(queue, std::vector<u32>(13));
  bf::LshIndex index{queue, LshFamily::minhash, 3, {2, 2}};
  index.add(queue, rows);
  const std::string before = saved_bytes(queue, index);

  CHECK_REFUSED(Refusal, "LshIndex::add: the rows are dense", index.add(queue, dense));
  CHECK_REFUSED(Refusal, "LshIndex::query: the queries are dense", index.query(queue, dense, 1));
  CHECK_REFUSED(Refusal, "LshIndex::hash: the rows are dense", index.hash(queue, dense, hashes));
  CHECK_REFUSED(Refusal, "holds 13, but 3 rows have 4 hashes each",
                index.hash(queue, rows, hashes));
  const bf::SparseRows in_the_way{std::get<bf::SparseRows>(rows).offsets, hashes.subspan(9, 4)};
  CHECK_REFUSED(Refusal, "overlap", index.hash(queue, in_the_way, hashes.subspan(0, 12)));
  CHECK_REFUSED(Refusal, "add_hashes: there are 13 hashes", index.add_hashes(queue, hashes));
  CHECK_REFUSED(Refusal, "no multiple of a row's 4", index.query_hashes(queue, hashes, 1));
  CHECK_REFUSED(Refusal, "k is 0, but must be from 1 to 65536", index.query(queue, rows, 0));
  CHECK_REFUSED(Refusal, "k is 65537", index.query_hashes(queue, {}, 65'537));
  CHECK_REFUSED(Refusal, "nothing is re-ranked", index.query(queue, rows, 1, {.candidates = 2}));
  CHECK_REFUSED(Refusal, "must be at least k, 3", index.query(queue, rows, 3, {rows, 2}));
  CHECK_REFUSED(Refusal, "candidates is 65537", index.query(queue, rows, 3, {rows, 65'537}));
  CHECK_REFUSED(Refusal, "rerank has 2 rows, but the index has 3",
                index.query(queue, rows, 1, {part_of(rows, 0, 2)}));
  CHECK_REFUSED(Refusal, "the data's rows are dense", index.query(queue, rows, 1, {dense}));
  CHECK_REFUSED(Refusal, "the 3 queries are the rows from 1 on, but there are only 3",
                index.query(queue, rows, 1, {.first_id = 1}));
  CHECK_REFUSED(Refusal, "first_id",
                index.query_hashes(queue, hashes.subspan(0, 4), 1, {~std::size_t{0}}));
  CHECK((saved_bytes(queue, index) == before));

  bf::LshIndex custom{queue, LshFamily::custom, 3, {2, 2}};
  CHECK_REFUSED(Refusal, "use add_hashes", custom.add(queue, rows));
  CHECK_REFUSED(Refusal, "the family is custom", custom.query(queue, rows, 1));
  CHECK_REFUSED(Refusal, "the family is custom", custom.hash(queue, rows, hashes.subspan(0, 12)));
  bf::LshIndex of_vectors{queue, LshFamily::projections, 3, {2, 2}};
  of_vectors.add(queue, dense);
  CHECK_REFUSED(Refusal, "but the queries are sparse", of_vectors.query(queue, rows, 1, {dense}));
}

TEST_CASE("searches refuse rows that cannot be compared and places out of range") {
  bf::Queue queue{device()};
  const HostRows host = sets_of({{0}, {0, 1}, {1}});
  const bf::FeatureRows rows = host.sparse(queue), dense = host.dense(queue, 2);
  const auto refuses = [&](const std::string& cause, const bf::FeatureRows& data,
                           const bf::FeatureRows& queries, std::size_t k = 1,
                           Similarity similarity = Similarity::cosine) {
    CHECK_REFUSED(Refusal, "exact_knn: " + cause,
                  bf::exact_knn(queue, similarity, data, queries, k));
    const bf::Matches given{1, bf::to_device(queue, std::vector<u32>(3)), {}, {}};
    CHECK_REFUSED(Refusal, "rerank: " + cause,
                  bf::rerank(queue, similarity, data, queries, given, k));
  };
  const bf::Span<const f32> values = std::get<bf::DenseRows>(dense).values;
  refuses("k is 0", rows, rows, 0);
  refuses("k is 65537", rows, rows, 65'537);
  refuses("the data's rows are dense, but Jaccard", dense, dense, 1, Similarity::jaccard);
  refuses("the data's rows are sparse, but the queries are dense", rows, dense);
  refuses("the data's rows are dense and 2 wide, but the queries are dense and 3 wide", dense,
          host.dense(queue, 3));
  refuses("the queries are 0 wide", dense, bf::DenseRows{values});
  refuses("the queries are 4294967296 wide", dense, bf::DenseRows{{}, std::size_t{1} << 32U});
  refuses("the queries have 6 values, which is no multiple", dense, bf::DenseRows{values, 4});
  refuses("the data's rows have 4 columns but 1 value",
          HostRows{host.offsets, host.columns, {1}}.sparse(queue), rows);

  CHECK_REFUSED(Refusal, "exact_knn: first_id",
                bf::exact_knn(queue, Similarity::cosine, rows, rows, 1, {1}));
  CHECK_REFUSED(Refusal, "the candidates' k is 0",
                bf::rerank(queue, Similarity::cosine, rows, rows, {}, 1));
  CHECK_REFUSED(Refusal, "there are 5 candidates, but 2 for each of 3 queries",
                bf::rerank(queue, Similarity::cosine, rows, rows, {2, {queue, 5}, {}, {}}, 1));
  CHECK_REFUSED(Refusal, "knn_graph: k is 0", bf::knn_graph(queue, Similarity::cosine, rows, 0));
  CHECK_REFUSED(Refusal, "knn_graph: the rows are dense",
                bf::knn_graph(queue, Similarity::jaccard, dense, 1));
  CHECK_REFUSED(Refusal, "knn_graph: candidates is set, but nothing is re-ranked",
                bf::knn_graph(queue, Similarity::cosine, rows, 1, {{}, false, 4}));
  CHECK_REFUSED(Refusal, "exact_knn: the data's rows are sparse, but the Euclidean distance is for",
                bf::exact_knn(queue, Similarity::euclidean, rows, rows, 1));
  for (const f32 recall : {0.0F, 1.01F, std::numeric_limits<f32>::quiet_NaN()}) {
    CHECK_REFUSED(Refusal, "knn_graph: recall must be above 0 and at most 1",
                  bf::knn_graph(queue, Similarity::cosine, rows, 1, {.recall = recall}));
  }
  CHECK_REFUSED(Refusal, "advise_lsh: the data's rows are sparse, but the queries are dense",
                bf::advise_lsh(queue, Similarity::cosine, rows, 1, {.queries = dense}));
}

TEST_CASE("a similarity that does not exist is refused") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows = sets_of({{0}}).sparse(queue);
  const auto unknown = std::bit_cast<Similarity>(3);
  CHECK_REFUSED(Refusal, "no similarity 3", bf::exact_knn(queue, unknown, rows, rows, 1));
  CHECK_REFUSED(Refusal, "no similarity 3", bf::knn_graph(queue, unknown, rows, 1));
}

TEST_CASE("[own scratch] an add that runs out of memory leaves the index as it was") {
  bf::Queue queue{device()};
  const bf::FeatureRows rows =
      random_rows(std::min<std::size_t>(100, max_size()), 40).sparse(queue);
  bf::LshIndex index{queue, LshFamily::minhash, 0, {16, 2}};
  index.add(queue, rows);
  const std::string before = saved_bytes(queue, index);
  const IndexFile file;
  file.write(before);
  {
    const Squeeze squeeze{0};
    CHECK_REFUSED(bf::OutOfMemory, "LshIndex::load: ", bf::LshIndex::load(queue, file.path));
    CHECK_REFUSED(bf::OutOfMemory, "LshIndex::add: ", index.add(queue, rows));
    CHECK_REFUSED(bf::OutOfMemory, "LshIndex::query: ", index.query(queue, rows, 1));
  }
  CHECK((saved_bytes(queue, index) == before));
}

TEST_CASE("[two devices] searches refuse an index or rows of another device") {
  bf::Queue here{device()};
  bf::Queue there{bf::devices()[device().info().index == 0 ? 1 : 0]};
  const bf::FeatureRows rows = sets_of({{0}}).sparse(here), foreign = sets_of({{0}}).sparse(there);
  bf::Buffer<u32> foreign_hashes{there, 1};
  bf::LshIndex index{here, LshFamily::minhash, 0, {1, 1}};
  CHECK_REFUSED(Refusal, "add: the index is on device", index.add(there, foreign));
  CHECK_REFUSED(Refusal, "the index is on device", index.add_hashes(there, foreign_hashes));
  CHECK_REFUSED(Refusal, "the index is on device", index.hash(there, foreign, foreign_hashes));
  CHECK_REFUSED(Refusal, "the index is on device", index.query(there, foreign, 1));
  CHECK_REFUSED(Refusal, "the index is on device", index.query_hashes(there, foreign_hashes, 1));
  CHECK_REFUSED(Refusal, "the index is on device", index.save(there, ""));
  CHECK_REFUSED(Refusal, "a span of the rows is on device", index.add(here, foreign));
  CHECK_REFUSED(Refusal, "the hash span is on device", index.add_hashes(here, foreign_hashes));
  CHECK_REFUSED(Refusal, "the hash span is on device", index.hash(here, rows, foreign_hashes));
  CHECK_REFUSED(Refusal, "a span of the queries is on device",
                bf::exact_knn(here, Similarity::cosine, rows, foreign, 1));
  CHECK_REFUSED(Refusal, "on device",
                bf::rerank(here, Similarity::cosine, rows, rows, {1, {there, 1}, {}, {}}, 1));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
