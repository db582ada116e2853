// The accuracy of scores, and that every way of searching gives the same ones.

#include <numeric>

#include "harness/generator.hpp"
#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/scores");

struct Form {
  Similarity similarity;
  bool is_dense;

  [[nodiscard]] bf::FeatureRows of(bf::Queue& queue, const HostRows& rows,
                                   std::size_t width) const {
    return is_dense ? rows.dense(queue, width) : rows.sparse(queue, 1);
  }
};

constexpr std::array forms{Form{Similarity::jaccard, false}, Form{Similarity::cosine, false},
                           Form{Similarity::cosine, true}, Form{Similarity::euclidean, true}};

/// Checks the search of many queries at once against brute force, and then against the bits of a
/// search of one query, and of re-ranking all rows.
void check_every_way(bf::Queue& queue, const Form& form, const HostRows& data,
                     const HostRows& queries, std::size_t width, std::size_t k) {
  INFO("similarity ", static_cast<int>(form.similarity), form.is_dense ? ", dense" : ", sparse");
  const bf::FeatureRows rows = form.of(queue, data, width), asked = form.of(queue, queries, width);
  const Found found = fetched(queue, bf::exact_knn(queue, form.similarity, rows, asked, k));
  check_best(found, form.similarity, data, queries);
  check_found(fetched(queue, bf::exact_knn(queue, form.similarity, rows, part_of(asked, 1, 1), k)),
              found.part(1, 1));
  if (data.size() > 65'536) return;
  std::vector<u32> all(data.size() * queries.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<u32>(i % data.size());
  const bf::Matches candidates{data.size(), bf::to_device(queue, all), {}, {}};
  check_found(fetched(queue, bf::rerank(queue, form.similarity, rows, asked, candidates, k)),
              found);
}

/// Every value lies from `low` up to `low + spread`.
HostRows full_rows(std::size_t count, std::size_t width, f32 low, f32 spread, u64 seed = 1) {
  std::mt19937_64 engine{seed};
  std::vector rows(count, std::vector<f32>(width));
  for (std::vector<f32>& row : rows) {
    for (f32& value : row) value = low + (static_cast<f32>(engine() >> 40U) * 0x1p-24F * spread);
  }
  return vectors_of(rows);
}

TEST_CASE("every way of searching gives the same bits at any width") {
  bf::Queue queue{device()};
  for (const u32 width : {1U, 8U, 63U, 64U, 65U, 132U, 600U}) {
    INFO("width ", width);
    const HostRows data = random_rows(std::min<std::size_t>(300, max_size()), width);
    for (const Form& form : forms)
      check_every_way(queue, form, data, random_rows(18, width, 2), width, 7);
  }
}

TEST_CASE("an exact search of many queries keeps each from itself") {
  bf::Queue queue{device()};
  const HostRows data = random_rows(std::min<std::size_t>(400, max_size()), 20);
  for (const Form& form : forms) {
    const bf::FeatureRows rows = form.of(queue, data, 20);
    check_best(fetched(queue, bf::exact_knn(queue, form.similarity, rows, rows, 3, {0})),
               form.similarity, data, data, {.first_id = 0});
  }
}

TEST_CASE("scores of long rows are right to a millionth") {
  bf::Queue queue{device()};
  const std::size_t width = std::min<std::size_t>(200'000, max_size());
  for (const f32 spread : {40.0F, 0.01F}) {
    const HostRows data = full_rows(9, width, 100.1F, spread);
    for (const Form& form : forms) check_every_way(queue, form, data, data, width, 4);
  }
  // Long queries among enough rows for an inverted index.
  HostRows mixed = full_rows(10, width / 8, 100.1F, 40);
  const HostRows queries = mixed;
  for (u32 row = 0; row < 260; ++row) mixed.add({row}, {1});
  const HostRows longest = full_rows(2, width / 8, 100.1F, 1, 2);
  for (std::size_t row = 0; row < 2; ++row) {
    const auto from = static_cast<std::ptrdiff_t>(longest.offsets[row]),
               to = static_cast<std::ptrdiff_t>(longest.offsets[row + 1]);
    mixed.add({longest.columns.begin() + from, longest.columns.begin() + to},
              {longest.values.begin() + from, longest.values.begin() + to});
  }
  for (const Form& form : std::span{forms}.first(2))
    check_every_way(queue, form, mixed, queries, 0, 4);
}

TEST_CASE("distances do not cancel in rows with a common offset") {
  bf::Queue queue{device()};
  const HostRows data = full_rows(std::min<std::size_t>(600, max_size()), 24, 30'000, 1);
  check_every_way(queue, forms[3], data, full_rows(12, 24, 30'000, 1, 2), 24, 5);
}

TEST_CASE("[strict] distances are right where their squares overflow or underflow") {
  bf::Queue queue{device()};
  for (const f32 size : {1e-36F, 1e-22F, 3e-14F, 1e19F, 1e36F}) {
    INFO("values of about ", size);
    HostRows data = full_rows(std::min<std::size_t>(300, max_size()), 68, -size, 2 * size);
    data.add({0}, {1});
    data.add({67}, {-3e38F});
    check_every_way(queue, forms[3], data, full_rows(9, 68, -size, 2 * size, 2), 68, 6);
  }
  constexpr f32 most = std::numeric_limits<f32>::max(), least = 0x1p-149F;
  const bf::FeatureRows rows =
      vectors_of({{most, 0}, {-most, 0}, {most, 3 * least}}).dense(queue, 2);
  check_found(
      fetched(queue, bf::exact_knn(queue, Similarity::euclidean, rows, part_of(rows, 0, 1), 4)),
      {4, {0, 2, 1, bf::no_match}, {0, 3 * least, std::numeric_limits<f32>::infinity(), 0}, {3}});
}

TEST_CASE("an exact search is right when each row beats the last or ties with it") {
  bf::Queue queue{device()};
  const std::size_t count = std::min<std::size_t>(9000, max_size());
  const HostRows queries = vectors_of(std::vector(9, std::vector<f32>{1, 0, 0, 0}));
  HostRows rising, opposed, equal;
  for (std::size_t row = 0; row < count; ++row) {
    const f32 part = static_cast<f32>(row) / static_cast<f32>(count);
    rising.add({0, 1}, {part, 1});
    // The best cosines are the zeros at the end, which share no column with the queries.
    row + 3 < count ? opposed.add({0, 1}, {-1, part}) : opposed.add({}, {});
    equal.add({0, 2}, {2, 1});
  }
  for (const Form& form : forms) {
    for (const HostRows* data : {&rising, &opposed, &equal})
      check_every_way(queue, form, *data, queries, 4, 5);
  }
}

TEST_CASE("[large] cosines that half precision cannot tell apart are ranked rightly") {
  bf::Queue queue{device()};
  // With an offset, all rows are within its rounding of each other.
  for (const auto& [width, low] :
       {std::pair{3U, -1.0F}, {50U, -1.0F}, {50U, 30.0F}, {260U, -1.0F}}) {
    INFO("width ", width, " from ", low);
    check_every_way(queue, forms[2], full_rows(6001, width, low, 2),
                    full_rows(21, width, low, 2, 2), width, 9);
  }

  // Scaled to the length 1, the query and the last rows have values just under halfway between two
  // halves, so that every product is rounded down by nearly the most. A few earlier rows are as
  // near.
  constexpr f32 low_value = 0x1.001fp-3F;
  std::vector<f32> query(64, low_value);
  query.back() = std::sqrt(1 - (63 * low_value * low_value));
  HostRows data = full_rows(5000, 64, -1, 2);
  for (const u32 row : {10U, 11U, 4998U, 4999U}) {
    std::ranges::copy(query, &data.values[row * std::size_t{64}]);
    data.values[(row * std::size_t{64}) + 63] += row < 100 ? 0.004F : 0.0F;
  }
  check_every_way(queue, forms[2], data, vectors_of(std::vector(9, query)), 64, 2);
}

TEST_CASE("[large] a sparse search goes on past the rows that it inverts at once") {
  bf::Queue queue{device()};
  // Those are about half a million.
  std::mt19937_64 engine{1};
  const auto rows_of = [&](std::size_t count) {
    HostRows rows;
    while (rows.size() < count) {
      const auto drawn = [&](u32 below) { return static_cast<u32>(engine() % below); };
      const std::vector<u32> columns{drawn(300), 300 + drawn(300), 0xffff0000 + drawn(300)};
      rows.add(columns, {1, static_cast<f32>(1 + drawn(9)), static_cast<f32>(drawn(9)) - 2});
    }
    return rows;
  };
  const HostRows data = rows_of(600'000);
  for (const Form& form : std::span{forms}.first(2))
    check_every_way(queue, form, data, rows_of(9), 0, 20);
}

TEST_CASE("an index re-ranks by another similarity than its own") {
  bf::Queue queue{device()};
  const HostRows data = random_rows(std::min<std::size_t>(200, max_size()), 20);
  for (const auto& [family, form] :
       {std::pair{LshFamily::projections, forms[3]}, {LshFamily::minhash, forms[1]}}) {
    const bf::FeatureRows rows = form.of(queue, data, 20);
    bf::LshIndex index{queue, family, data.size(), {8, 3}};
    index.add(queue, rows);
    const Found candidates = fetched(queue, index.query(queue, rows, 12));
    check_best(
        fetched(queue,
                index.query(queue, rows, 4,
                            {.rerank = rows, .candidates = 12, .similarity = form.similarity})),
        form.similarity, data, data, {&candidates});
    CHECK_REFUSED(bf::InvalidArgument, "similarity is set, but nothing is re-ranked",
                  index.query(queue, rows, 4, {.similarity = form.similarity}));
  }
}

TEST_CASE("[random] every way of searching finds what brute force does") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const u32 width = 1 + generator.below(150);
    const std::array counts{generator.size(900) + 1, generator.size(140) + 9,
                            generator.size(40) + 1};
    const HostRows data = random_rows(counts[0], width, generator.bits());
    const HostRows queries = random_rows(counts[1], width, generator.bits());
    for (const Form& form : forms) check_every_way(queue, form, data, queries, width, counts[2]);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
