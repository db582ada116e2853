// The parts of `top_k`'s sample sort that ordinary runs seldom or never reach.

#include <bifold/bifold.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "algorithms/top_k/by_samples.hpp"

namespace bifold::detail {
namespace {

using Search = std::function<void(Queue&, const TopKCall&)>;

/// Random keys, rising keys, and keys of which most are the worst that there can be.
std::vector<std::vector<float>> arranged_keys(std::size_t size) {
  std::mt19937 random{1};
  std::vector<std::vector<float>> all(3, std::vector<float>(size));
  std::ranges::generate(all[0], [&] { return static_cast<float>(random() % 10'000); });
  std::iota(all[1].begin(), all[1].end(), 0.0F);
  std::ranges::generate(
      all[2], [&] { return random() % 5000 == 0 ? 1 : -std::numeric_limits<float>::infinity(); });
  return all;
}

/// Searches the first `count` keys for the k largest.
void check_search(const std::vector<float>& keys, std::uint32_t count, std::size_t k,
                  const Search& search) {
  INFO(k, " of ", count, " keys that start with ", keys.front());
  Queue queue{default_device()};
  Buffer<float> given = to_device(queue, keys);
  Buffer<std::uint32_t> length = to_device(queue, std::vector{count});
  constexpr std::uint32_t untouched = ~0U;
  Buffer<std::uint32_t> best = to_device(queue, std::vector(k, untouched));
  search(queue, {.key = type_of<float>,
                 .keys = SpanAccess::region(given.span()),
                 .length = {keys.size(), SpanAccess::region(length.span()), "top_k"},
                 .indices = SpanAccess::region(best.span()),
                 .k = {k}});

  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t i) { return keys[i]; });
  order.resize(k, untouched);
  CHECK(to_host(queue, best) == order);
}

TEST_CASE("top_k is right if its buckets overflow or have too few keys" *
          doctest::skip(!available_device())) {
  constexpr std::uint32_t size = 50'003;
  const std::vector<SamplePlan> plans{
      {},                                                              // no bucket at all
      {.samples = 8, .draws = 1, .oversampling = 1, .buckets = 8},     // some overflow
      {.samples = 64, .draws = 20, .oversampling = 4, .buckets = 3}};  // they end too soon
  for (const std::vector<float>& keys : arranged_keys(size)) {
    for (const SamplePlan& plan : plans) {
      CAPTURE(plan.buckets);
      const Search search = [&](Queue& queue, const TopKCall& call) {
        sample_sort(queue, call, {}, plan);
      };
      check_search(keys, size, 20'001, search);
      check_search(keys, 9001, 20'001, search);
    }
  }
}

TEST_CASE("top_k is right if it searches only the best blocks" *
          doctest::skip(!available_device())) {
  constexpr std::uint32_t size = 1'100'003;
  for (const std::vector<float>& keys : arranged_keys(size)) {
    check_search(keys, size, 3, sample_sort_best_blocks);
    for (const std::uint32_t count : {0U, 300U, 70'001U, size})
      check_search(keys, count, 500, sample_sort_best_blocks);
  }
}

}  // namespace
}  // namespace bifold::detail
