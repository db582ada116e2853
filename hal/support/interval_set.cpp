#include "hal/support/interval_set.hpp"

#include <algorithm>

namespace bifold::detail {

void IntervalSet::add(Interval interval) {
  if (interval.size() == 0) return;
  auto at = begins_.lower_bound(interval.begin);
  for (; at != begins_.end() && at->second <= interval.end; at = begins_.erase(at)) {
    interval = {std::min(interval.begin, at->second), std::max(interval.end, at->first)};
  }
  begins_.emplace_hint(at, interval.end, interval.begin);
}

void IntervalSet::remove(Interval interval) {
  if (interval.size() == 0) return;
  auto at = begins_.upper_bound(interval.begin);
  for (; at != begins_.end() && at->second < interval.end; at = begins_.erase(at)) {
    if (at->second < interval.begin) begins_.emplace_hint(at, interval.begin, at->second);
    if (at->first > interval.end) {
      at->second = interval.end;
      return;
    }
  }
}

std::vector<Interval> IntervalSet::within(Interval bounds) const {
  std::vector<Interval> found;
  if (bounds.size() == 0) return found;
  for (auto at = begins_.upper_bound(bounds.begin); at != begins_.end() && at->second < bounds.end;
       ++at) {
    found.push_back({std::max(at->second, bounds.begin), std::min(at->first, bounds.end)});
  }
  return found;
}

}  // namespace bifold::detail
