#include <bifold/sort.hpp>

#include "algorithms/sort/checks.hpp"
#include "hal/contract.hpp"

namespace bifold::detail {

BitRange check_sort(const Checks& check, const Type& key, const Named& keys,
                    const std::optional<Named>& values, const SortOptions& options) {
  if (values) {
    check.same_count(*values, keys.name, keys.region.count);
    check.disjoint(keys, *values);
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
  return {static_cast<unsigned>(begin), static_cast<unsigned>(end)};
}

void sort(Queue& queue, const Type& key, const Region& keys, const std::optional<Region>& values,
          const SortOptions& options) {
  const Checks check{values ? "sort_by_key" : "sort", queue};
  const Named named_keys{"the key span", keys};
  std::optional<Named> named_values;
  check.on_device(named_keys);
  if (values) check.on_device(named_values.emplace(Named{"the value span", *values}));
  const BitRange bits = check_sort(check, key, named_keys, named_values, options);
  if (keys.count < 2 || bits.begin == bits.end) return;

  check.naming_the_call([&] {
    backend::sort(queue,
                  {key, keys, values, options.order == Order::descending, bits.begin, bits.end});
  });
}

}  // namespace bifold::detail
