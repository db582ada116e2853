#include <bifold/transfer.hpp>

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <algorithm>
#include <memory>

#include "peers.hpp"

namespace bench {

// It sorts pairs only where each key lies beside its value, and it is not stable.
void add_host_sort(Peers& peers, bf::Queue& queue, const bf::Span<std::uint32_t>& keys,
                   const bf::Span<std::uint32_t>& values) {
  struct Copy {
    hwy::Sorter sorter;
    std::vector<std::uint32_t> keys;
    std::vector<std::uint32_t> values;
    std::vector<hwy::K32V32> pairs;
  };
  const auto copy = std::make_shared<Copy>();
  const auto run = [=] {
    if (values.empty()) return copy->sorter(copy->keys.data(), keys.size(), hwy::SortAscending{});
    copy->sorter(copy->pairs.data(), keys.size(), hwy::SortAscending{});
  };
  const auto take = [=, &queue] {
    copy->keys = bf::to_host(queue, keys);
    copy->values = bf::to_host(queue, values);
    copy->pairs.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      copy->pairs[i].key = copy->keys[i];
      copy->pairs[i].value = copy->values[i];
    }
  };
  const auto give = [=, &queue] {
    std::ranges::transform(copy->pairs, copy->keys.begin(), &hwy::K32V32::key);
    std::ranges::transform(copy->pairs, copy->values.begin(), &hwy::K32V32::value);
    bf::upload(queue, copy->keys, keys);
    bf::upload(queue, copy->values, values);
  };
  // Highway 1.0 takes ten times as long over keys as 1.4 does, and so is no target.
  peers.push_back(
      {HWY_MAJOR == 1 && HWY_MINOR == 0 ? "vqsort 1.0" : "vqsort", "_vqsort", run, take, give});
}

}  // namespace bench
