// The parts of the portable sort's look-back that ordinary runs seldom or never reach.

#include <bifold/bifold.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "algorithms/sort/portable/sort.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the portable sort is stable if groups give up waiting and if counts take two words" *
          doctest::skip(!available_device())) {
  Queue queue{default_device()};
  const bool on_gpu = queue.device().info().kind == DeviceKind::gpu;
  // With no polls, each group counts the keys of all the tiles before its own. With one, groups
  // that run at once give up on some bins and not on others.
  for (const std::size_t polls : {0U, 1U}) {
    for (const bool wide_counts : {false, true}) {
      INFO(polls, " polls, and counts of ", (wide_counts ? 2 : 1), " words");
      std::vector<std::uint32_t> keys(on_gpu && polls != 0 ? 4'000'001 : 100'001);
      std::mt19937 random{static_cast<std::uint32_t>(polls)};
      std::ranges::generate(keys,
                            [&] { return static_cast<std::uint32_t>(random()) & 0xf10f03ffU; });
      std::vector<std::uint32_t> order(keys.size());
      std::iota(order.begin(), order.end(), 0U);

      Buffer<std::uint32_t> sorted = to_device(queue, keys);
      Buffer<std::uint32_t> sources = to_device(queue, order);
      const SortCall call{.key = type_of<std::uint32_t>,
                          .keys = SpanAccess::region(Span<std::uint32_t>{sorted}),
                          .values = SpanAccess::region(Span<std::uint32_t>{sources}),
                          .length = {keys.size()},
                          .end_bit = 32};
      PortableSortVariant variant = PortableSortVariant::of(queue, call);
      variant.polls = polls;
      variant.wide_counts = wide_counts;
      if (wide_counts) variant.count_bits = 11;  // so that both words are in use
      sort_portably(queue, call, variant);

      std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return keys[i]; });
      std::ranges::sort(keys);
      CHECK(to_host(queue, sorted) == keys);
      CHECK(to_host(queue, sources) == order);
    }
  }
}

}  // namespace
}  // namespace bifold::detail
