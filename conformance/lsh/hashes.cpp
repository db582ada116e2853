#include <numbers>
#include <numeric>

#include "rows.hpp"

namespace conformance::lsh {
namespace {

TEST_SUITE_BEGIN("lsh/hashes");

constexpr std::size_t most_pairs = 1000;

/// Rows 2 i and 2 i + 1 are a pair, which shares no column with another. Their hashes must agree at
/// the rate `wanted`, within 4 sigma. A pair's own rate may have `excess` times the variance that
/// independent hashes would give it.
void check_collision_rate(const std::vector<u32>& hashes, std::size_t each, f64 wanted,
                          f64 excess) {
  const std::size_t pairs = hashes.size() / each / 2;
  f64 mean = 0, variance = 0;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    f64 rate = 0;
    for (std::size_t i = 2 * pair * each; i < ((2 * pair) + 1) * each; ++i)
      rate += hashes[i] == hashes[i + each] ? 1 / static_cast<f64>(each) : 0;
    mean += rate / static_cast<f64>(pairs);
    variance += (rate - wanted) * (rate - wanted) / static_cast<f64>(pairs);
  }
  const f64 allowed = excess * wanted * (1 - wanted) / static_cast<f64>(each);
  INFO("the rate is ", mean, " and should be ", wanted);
  CHECK_LE(std::abs(mean - wanted), (4 * std::sqrt(allowed / static_cast<f64>(pairs))) + 1e-9);
  if (pairs == most_pairs) CHECK_LE(variance, allowed + 1e-9);
}

std::vector<u32> columns_from(std::size_t first, std::size_t count, u32 stride) {
  std::vector<u32> row(count);
  for (std::size_t i = 0; i < count; ++i) row[i] = static_cast<u32>(first + i) * stride;
  return row;
}

f64 chance_of_one_side(std::span<const f32> a, std::span<const f32> b) {
  const auto dot = [](std::span<const f32> x, std::span<const f32> y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  return 1 - (std::acos(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b))) / std::numbers::pi);
}

TEST_CASE("minhashes collide as often as Jaccard's similarity says even for rows of one entry") {
  bf::Queue queue{device()};
  const bf::LshIndex index{queue, LshFamily::minhash, 0, {.tables = 32, .hashes_per_table = 3}};
  struct Overlap {
    std::size_t left, shared, right;
  };
  for (const auto& [left, shared, right] : std::vector<Overlap>{{0, 1, 0},
                                                                {1, 0, 1},
                                                                {0, 1, 1},
                                                                {1, 1, 1},
                                                                {0, 1, 2},
                                                                {1, 2, 1},
                                                                {2, 1, 2},
                                                                {1, 18, 1},
                                                                {45, 10, 45},
                                                                {100, 400, 300}}) {
    const std::size_t all = left + shared + right;
    for (const u32 stride : {1U, 4096U}) {
      INFO(shared, " shared of ", all, " columns that are ", stride, " apart");
      HostRows rows;
      for (std::size_t pair = 0; pair < std::min(most_pairs, max_size() / 2); ++pair) {
        rows.add(columns_from(pair * all, left + shared, stride));
        rows.add(columns_from((pair * all) + left, shared + right, stride));
      }
      // Columns that fall into one bin, and bins that borrow, about double the variance.
      check_collision_rate(hashes_of(queue, index, rows.sparse(queue)), index.hashes_per_row(),
                           static_cast<f64>(shared) / static_cast<f64>(all), 3);
    }
  }
}

TEST_CASE("projections collide as often as the angle says even for rows of one entry") {
  bf::Queue queue{device()};
  const bf::LshIndex index{queue, LshFamily::projections, 0, {.tables = 16, .hashes_per_table = 8}};
  const std::vector<std::array<std::vector<f32>, 2>> shapes{
      {{{1}, {3}}},
      {{{1}, {-2}}},
      {{{1, 0}, {0, 1}}},
      {{{1, 0}, {1, 1}}},
      {{{1, 0}, {4, 1}}},
      {{{1, 1}, {1, -1}}},
      {{{2, 1}, {-1, -2}}},
      {{{1, 1, 0}, {0, 1, 1}}},
      {{{1, 1, 1}, {1, 1, 0}}},
      {{{1, 2, 3, 4, 5, 6, 7, 8}, {2, 1, 4, 3, 6, 5, 8, 7}}}};
  for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
    const auto& [a, b] = shapes[shape];
    for (const u32 stride : {1U, 4096U}) {
      INFO("pair ", shape, " in columns that are ", stride, " apart");
      HostRows rows;
      for (std::size_t pair = 0; pair < std::min(most_pairs, max_size() / 2); ++pair) {
        rows.add(columns_from(pair * a.size(), a.size(), stride), a);
        rows.add(columns_from(pair * a.size(), a.size(), stride), b);
      }
      check_collision_rate(hashes_of(queue, index, rows.sparse(queue)), index.hashes_per_row(),
                           chance_of_one_side(a, b), 1.25);
    }
  }
}

TEST_CASE("over many seeds one pair of rows collides as its similarity says") {
  bf::Queue queue{device()};
  const std::vector<f32> a{1, -2, 3, 0, 1}, b{2, -1, 1, 1, 0};
  const bf::FeatureRows vectors = vectors_of({a, b}).dense(queue, a.size());
  const bf::FeatureRows sets = sets_of({{0, 1}, {1, 2}}).sparse(queue);
  std::vector<u32> sides, least;
  for (u64 seed = 0; seed < std::min<std::size_t>(100, max_size()); ++seed) {
    // Every other seed differs only in its upper half.
    const bf::LshOptions options{
        .tables = 32, .hashes_per_table = 4, .seed = seed % 2 == 0 ? seed : seed << 32U};
    std::ranges::copy(hashes_of(queue, {queue, LshFamily::projections, 0, options}, vectors),
                      std::back_inserter(sides));
    std::ranges::copy(hashes_of(queue, {queue, LshFamily::minhash, 0, options}, sets),
                      std::back_inserter(least));
  }
  check_collision_rate(sides, 128, chance_of_one_side(a, b), 1);
  check_collision_rate(least, 128, 1.0 / 3, 3);
}

TEST_CASE("the sparse and the dense form of a row hash alike and so do its multiples") {
  bf::Queue queue{device()};
  const bf::LshIndex index{queue, LshFamily::projections, 0, {.tables = 7, .hashes_per_table = 5}};
  for (const std::size_t count : sizes({1, 17, 100})) {
    for (const u32 width : {3U, 37U, 300U}) {
      INFO(count, " rows of ", width);
      HostRows rows = random_rows(count, width);
      const std::vector<u32> wanted = hashes_of(queue, index, rows.sparse(queue, 1));
      check_bits(hashes_of(queue, index, rows.dense(queue, width, 3)), wanted);
      for (const f32 factor : {0x1p100F, 0x1p-90F}) {
        HostRows scaled = rows;
        for (f32& value : scaled.values) value *= factor;
        check_bits(hashes_of(queue, index, scaled.dense(queue, width)), wanted);
      }
      rows.values.clear();
      check_bits(hashes_of(queue, index, rows.sparse(queue)),
                 hashes_of(queue, index, rows.dense(queue, width)));
    }
  }
}

TEST_CASE("an empty row has no hashes and a minhash ignores values") {
  bf::Queue queue{device()};
  const bf::LshOptions options{.tables = 2, .hashes_per_table = 3};
  const bf::LshIndex of_sets{queue, LshFamily::minhash, 0, options};
  const bf::LshIndex of_vectors{queue, LshFamily::projections, 0, options};
  const std::vector<u32> none(12, bf::no_hash);
  check_bits(hashes_of(queue, of_sets, sets_of({{}, {}}).sparse(queue)), none);
  const HostRows zeros = vectors_of({{}, {0, -0.0F}});
  check_bits(hashes_of(queue, of_vectors, zeros.sparse(queue)), none);
  check_bits(hashes_of(queue, of_vectors, zeros.dense(queue, 2)), none);
  const HostRows odd = vectors_of({{0, std::numeric_limits<f32>::quiet_NaN()}});
  check_bits(hashes_of(queue, of_sets, odd.sparse(queue)),
             hashes_of(queue, of_sets, sets_of({{0, 1}}).sparse(queue)));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::lsh
