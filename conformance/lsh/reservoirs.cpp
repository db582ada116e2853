#include "harness/generator.hpp"
#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/reservoirs");

/// For each table and row, whether the table's only reservoir keeps the row.
std::vector<std::vector<bool>> kept_rows(bf::Queue& queue, std::size_t rows, unsigned tables,
                                         unsigned room, u64 seed) {
  bf::LshIndex index{queue, LshFamily::custom, rows, {tables, 1, 0, room, 1, 1, 1, seed}};
  const bf::Buffer<u32> half = bf::to_device(queue, std::vector<u32>(rows / 2 * tables));
  index.add_hashes(queue, half);
  index.add_hashes(queue, half);
  std::vector<u32> one_table_each(std::size_t{tables} * tables, bf::no_hash);
  for (std::size_t table = 0; table < tables; ++table) one_table_each[table * (tables + 1)] = 0;
  const Found found =
      fetched(queue, index.query_hashes(queue, bf::to_device(queue, one_table_each), room + 1));
  check_bits(found.counts, std::vector<u32>(tables, room));
  std::vector kept(tables, std::vector<bool>(rows));
  for (std::size_t i = 0; i < found.ids.size(); ++i) {
    if (found.ids[i] != bf::no_match) kept[i / found.k].at(found.ids[i]) = true;
  }
  return kept;
}

void check_within_4_sigma(const char* what, f64 got, f64 mean, f64 variance) {
  INFO(std::string{what}, ": ", got, " against ", mean);
  CHECK_LE(std::abs(got - mean), 4 * std::sqrt(variance));
}

TEST_CASE("reservoirs are uniform samples and independent between tables and seeds") {
  bf::Queue queue{device()};
  for (const std::size_t rows : sizes({16, 200, 1000})) {
    INFO(rows, " rows");
    const unsigned tables = max_size() < 1000 ? 32 : 512;
    const auto room = static_cast<unsigned>(rows / 8);
    const auto kept = kept_rows(queue, rows, tables, room, 0);
    const auto reseeded = kept_rows(queue, rows, tables, room, 1);

    const f64 n = static_cast<f64>(rows), p = room / n, trials = tables;
    f64 chi_square = 0, early = 0, with_next_row = 0, with_next_table = 0, with_other_seed = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      f64 times = 0;
      for (std::size_t table = 0; table < tables; ++table) {
        if (!kept[table][row]) continue;
        ++times;
        with_next_row += static_cast<f64>(kept[table][(row + 1) % rows]);
        with_next_table += static_cast<f64>(kept[(table + 1) % tables][row]);
        with_other_seed += static_cast<f64>(reseeded[table][row]);
      }
      chi_square += (times - (trials * p)) * (times - (trials * p)) / (trials * p * (1 - p));
      if (row < rows / 2) early += times;
    }
    // Hypergeometric: how many of a sample lie in a given share of the rows.
    const auto check_share = [&](const char* what, f64 got, f64 share) {
      const f64 mean = trials * room * share;
      check_within_4_sigma(what, got, mean, mean * (1 - share) * (n - room) / (n - 1));
    };
    check_within_4_sigma("chi squared", chi_square, n, 2 * n * n / (n - 1));
    check_share("kept of the first batch", early, 0.5);
    check_share("kept with the next row", with_next_row, (room - 1) / (n - 1));
    check_share("kept by the next table too", with_next_table, p);
    check_share("kept with another seed too", with_other_seed, p);
  }
}

TEST_CASE("rows added at once or in ten batches give the same index") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(700, max_size());
  const HostRows host = random_rows(count, 12);
  // Nearly all reservoirs overflow in the first, and few in the second.
  for (const bf::LshOptions& options :
       {bf::LshOptions{5, 3, 2, 7}, bf::LshOptions{3, 9, 8, 5}, bf::LshOptions{4, 3, 1, 40, 4, 2},
        bf::LshOptions{6, 4, 4, 33, 2, 1, 0.1F, 9}, bf::LshOptions{1, 1, 0, 1}}) {
    for (const LshFamily family : {LshFamily::minhash, LshFamily::projections}) {
      INFO("family ", static_cast<int>(family), " with ", options.tables.value_or(0), " tables");
      const bf::FeatureRows rows =
          family == LshFamily::minhash ? host.sparse(queue) : host.dense(queue, 12);
      bf::LshIndex whole{queue, family, count, options}, batched{queue, family, 1, options};
      bf::LshIndex prehashed{queue, family, count, options};
      whole.add(queue, rows);
      for (std::size_t batch = 1; batch <= 10; ++batch) {
        const std::size_t end = count * batch * batch * batch / 1000;
        batched.add(queue, part_of(rows, batched.size(), end - batched.size()));
      }
      prehashed.add_hashes(queue, bf::to_device(queue, hashes_of(queue, whole, rows)));
      CHECK_EQ(whole.size(), count);
      const std::string wanted = saved_bytes(queue, whole);
      CHECK((saved_bytes(queue, batched) == wanted));
      CHECK((saved_bytes(queue, prehashed) == wanted));
    }
  }
}

TEST_CASE("[large] more rows than a call takes at once are hashed and added and queried alike") {
  bf::Queue queue{device()};
  // 2^25 hashes are those of 8,192 rows.
  constexpr std::size_t count = 8300, tail = 200, head = count - tail;
  const bf::LshOptions options{128, 32, 8, 2};
  const HostRows host = random_rows(count, 6);
  const bf::FeatureRows rows = host.sparse(queue), last = part_of(rows, head, tail);
  bf::LshIndex whole{queue, LshFamily::projections, count, options};
  bf::LshIndex parts{queue, LshFamily::projections, count, options};
  whole.add(queue, host.dense(queue, 6));
  bf::Buffer<u32> hashes{queue, count * whole.hashes_per_row()};
  whole.hash(queue, rows, hashes);
  const bf::Span<u32> last_hashes = hashes.subspan(head * whole.hashes_per_row());
  check_bits(bf::to_host(queue, last_hashes), hashes_of(queue, whole, last));
  parts.add_hashes(queue, hashes.subspan(0, head * whole.hashes_per_row()));
  parts.add(queue, last);
  CHECK((saved_bytes(queue, whole) == saved_bytes(queue, parts)));

  check_found(fetched(queue, whole.query_hashes(queue, hashes, 3, {0})).part(head, tail),
              fetched(queue, whole.query(queue, last, 3, {.first_id = head})));
  check_found(fetched(queue, whole.query(queue, rows, 3, {rows, 8, 0})).part(head, tail),
              fetched(queue, whole.query(queue, last, 3, {rows, 8, head})));
}

TEST_CASE("buckets that share reservoirs lose no row while there is room") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(100, max_size());
  const bf::Buffer<u32> hashes = bf::to_device(queue, random_values<u32>(count * 4));
  f64 strangers_before = -1;
  for (const f32 fraction : {1.0F, 0.25F, 0.01F, 1e-9F}) {
    INFO("a fraction of ", fraction);
    bf::LshIndex index{queue, LshFamily::custom, count, {4, 1, 8, 100, 1, 1, fraction}};
    index.add_hashes(queue, hashes);
    const Found found = fetched(queue, index.query_hashes(queue, hashes, count));
    std::size_t found_in_full = 0;
    f64 strangers = 0;
    for (std::size_t i = 0; i < found.ids.size(); ++i) {
      if (found.ids[i] == i / count)
        found_in_full += found.scores[i] == 4 ? 1U : 0U;
      else
        strangers += found.scores[i];
    }
    CHECK_EQ(found_in_full, count);
    CHECK_GT(strangers, strangers_before);
    strangers_before = strangers;
  }
  // In the end there is one reservoir, which has each row once.
  CHECK_EQ(strangers_before, static_cast<f64>(4 * count * (count - 1)));
}

TEST_CASE("[own scratch] an index takes the memory that it announces however many rows it gets") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(500, max_size());
  const bf::FeatureRows rows = random_rows(count, 40).sparse(queue);
  bf::LshIndex{queue, LshFamily::minhash, count}.add(queue, rows);  // The queue keeps some scratch.
  const auto announced = [&](const bf::LshOptions& options) {
    const std::size_t bytes = bf::LshIndex::memory_bytes(LshFamily::minhash, count / 2, options);
    queue.finish();
    device().release_cached_memory();  // or a larger block might serve
    const std::size_t before = device().memory_usage().used_bytes;
    bf::LshIndex index{queue, LshFamily::minhash, count / 2, options};
    index.add(queue, rows);
    const std::size_t used = device().memory_usage().used_bytes - before;
    CHECK_EQ(index.memory_bytes(), bytes);
    CHECK_EQ(bf::LshIndex::memory_bytes(LshFamily::minhash, 0, index.options()), bytes);
    // The pool rounds blocks up.
    CHECK_GE(used, bytes);
    CHECK_LE(used, bytes + (bytes / 64) + 1024);
    return bytes;
  };
  announced({});
  CHECK_EQ(announced({9, 2, 8, 21}), 4 * announced({9, 2, 8, 21, 1, 1, 0.25F}));
}

TEST_CASE("[own scratch] searches take nothing from the driver after warm-up") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(200, max_size());
  const bf::FeatureRows rows = random_rows(count, 40).sparse(queue);
  const bf::LshOptions options{8, 3, 4, 8};
  bf::LshIndex growing{queue, LshFamily::minhash, count, options};
  const auto search = [&] {
    growing.add(queue, rows);
    static_cast<void>(growing.query(queue, rows, 5));
    const bf::Matches graph = bf::knn_graph(queue, Similarity::cosine, rows, 5, {options});
    static_cast<void>(bf::rerank(queue, Similarity::jaccard, rows, rows, graph, 3));
    static_cast<void>(bf::exact_knn(queue, Similarity::cosine, rows, rows, 5));
  };
  search();
  search();
  const bf::MemoryUsage warm = device().memory_usage();
  search();
  search();
  CHECK_EQ(device().memory_usage().driver_allocations, warm.driver_allocations);
  CHECK_EQ(device().memory_usage().used_bytes, warm.used_bytes);
}

TEST_CASE("[random] an index does not depend on its batches, and nor do its answers") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t count = generator.size(900);
    const bf::FeatureRows rows = random_rows(count, 24, generator.bits()).sparse(queue, 1);
    const LshFamily family = generator.one_of({LshFamily::minhash, LshFamily::projections});
    const bf::LshOptions options{1 + generator.below(9),
                                 1 + generator.below(8),
                                 generator.below(9),
                                 1 + generator.below(70),
                                 2,
                                 1 + generator.below(2),
                                 generator.one_of({1.0F, 0.3F}),
                                 generator.bits()};
    bf::LshIndex whole{queue, family, count, options};
    bf::LshIndex batched{queue, family, count, options};
    whole.add(queue, rows);
    while (batched.size() < count)
      batched.add(queue,
                  part_of(rows, batched.size(), 1 + generator.below(count - batched.size())));
    CHECK((saved_bytes(queue, batched) == saved_bytes(queue, whole)));

    const std::size_t k = 1 + generator.below(40);
    const std::size_t first = generator.below(count + 1);
    check_found(fetched(queue, batched.query(queue, part_of(rows, first, count - first), k)),
                fetched(queue, whole.query(queue, rows, k)).part(first, count - first));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
