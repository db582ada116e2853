#include <bifold/sort.hpp>

#include "hal/checks.hpp"
#include "hal/contract.hpp"

namespace bifold::detail {

void sort(Queue& queue, const Type& key, const Region& keys, const std::optional<Region>& values,
          const SortOptions& options) {
  const Checks check{values ? "sort_by_key" : "sort", queue};
  check.on_device({"the key span", keys});
  if (values) {
    check.on_device({"the value span", *values});
    check.same_count({"the value span", *values}, "the key span", keys.count);
    check.disjoint({"the key span", keys}, {"the value span", *values});
  }

  const int width = 8 * static_cast<int>(key.size);
  const int begin = options.begin_bit;
  const int end = options.end_bit.value_or(width);
  if (begin < 0 || begin > end || end > width) {
    check.refuse("the bit range is [", begin, ", ", end, "), but it must run upwards within [0, ",
                 width, ")");
  }
  if (key.kind == Kind::floating && end - begin != width) {
    check.refuse("the bit range is [", begin, ", ", end,
                 "), but floating-point keys are sorted whole; leave the range out");
  }
  if (keys.count < 2 || begin == end) return;

  check.naming_the_call([&] {
    backend::sort(queue, {key, keys, values, options.order == Order::descending,
                          static_cast<unsigned>(begin), static_cast<unsigned>(end)});
  });
}

}  // namespace bifold::detail
