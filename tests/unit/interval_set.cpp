#include "hal/support/interval_set.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <string>

namespace bifold::detail {
namespace {

TEST_CASE("an interval set has the members of a set of flags in the fewest intervals") {
  constexpr std::size_t size = 24;
  std::mt19937 random{1};
  const auto any_interval = [&] {
    const auto [begin, end] = std::minmax({random() % (size + 1), random() % (size + 1)});
    return Interval{begin, end};
  };
  IntervalSet set;
  std::string flags(size, '.');
  for (int step = 0; step < 3000; ++step) {
    const Interval changed = any_interval();
    const bool adds = random() % 2 == 0;
    adds ? set.add(changed) : set.remove(changed);
    flags.replace(changed.begin, changed.size(), changed.size(), adds ? '#' : '.');

    const Interval bounds = any_interval();
    std::string found(size, '.');
    for (const Interval each : set.within(bounds)) {
      REQUIRE((each.size() != 0 && bounds.begin <= each.begin && each.end <= bounds.end));
      REQUIRE((each.begin == 0 || found[each.begin - 1] == '.'));
      found.replace(each.begin, each.size(), each.size(), '#');
    }
    REQUIRE_EQ(found.substr(bounds.begin, bounds.size()),
               flags.substr(bounds.begin, bounds.size()));
  }
}

}  // namespace
}  // namespace bifold::detail
