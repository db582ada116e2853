#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace bifold::detail {

struct Interval {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const noexcept { return end - begin; }
};

/// A set of positions, kept as the fewest intervals.
class IntervalSet {
 public:
  void add(Interval interval);
  void remove(Interval interval);

  /// The members that lie within `bounds`, in order.
  [[nodiscard]] std::vector<Interval> within(Interval bounds) const;

 private:
  std::map<std::size_t, std::size_t> begins_;  // by end
};

}  // namespace bifold::detail
