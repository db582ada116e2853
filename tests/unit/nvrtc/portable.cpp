// The portable family, with the driver's sub-groups and with emulated ones.

#include <array>
#include <cstdint>
#include <memory>

#include "algorithms/segmented/portable/scan.hpp"
#include "algorithms/segmented/portable/sort.hpp"
#include "algorithms/select/portable/select.hpp"
#include "algorithms/sort/portable/sort.hpp"
#include "hal/scan/portable/scan.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"
#include "tests/unit/nvrtc/sort_call.hpp"

namespace bifold::detail {
namespace {

constexpr std::array both_routes{PortableGroup{256, {.width = 32, .from_driver = true}},
                                 PortableGroup{256, {.width = 32, .from_driver = false}}};

TEST_CASE("the portable scans compile") {
  const Fold sum = make_fold<float>(Op::sum, {});
  const Fold largest = record_fold(256);
  for (PortableGroup group : both_routes) {
    check_compiles(PortableScanVariant{group, 4}.spec(), {&sum},
                   {"total_tiles", "scan_tiles", "finish_reduction"});
    check_compiles(PortableSegmentedScanVariant{{group, 8, 4}, true}.spec(), {&sum},
                   {"reduce_tiles", "scan_segments", "scan_tiles"});
    group.threads = 32;
    check_compiles(PortableScanVariant{group, 256}.spec(), {&largest}, {"scan_tiles"});
  }
}

TEST_CASE("the portable scans compile for a struct with padding") {
  Fold padded{{{Kind::record, 1, 48, 8}, "Padded"}};
  padded.custom = std::make_shared<const Text>(
      Text{"a.tag < b.tag ? a : b", "padded", "typedef struct { u8 tag; u64 words[5]; } Padded;"});
  const PortableGroup group{64, both_routes[0].subgroups};
  const Formula input = formula_of(padded, {});
  check_compiles(PortableScanVariant{group, 48}.spec(), {&padded, &input, padded}, {"scan_tiles"});
  check_compiles(PortableSegmentedScanVariant{{group, 2, 4}, true}.spec(), {&padded},
                 {"scan_tiles"});
}

TEST_CASE("the portable selection compiles") {
  const Formula condition = head_condition();
  for (const PortableGroup& group : both_routes) {
    check_compiles(VoteVariant{group}.spec(), {nullptr, &condition}, {"vote"});
    check_compiles(CompactVariant{group, {.word_bytes = 4, .value_words = 1}}.spec(), {"compact"});
  }
  const SelectOutput records{
      .word_bytes = 16, .value_words = 2, .index_bytes = 4, .partitions = true};
  check_compiles(CompactVariant{both_routes[0], records}.spec(), {"compact"});
}

TEST_CASE("the portable sorts compile") {
  const RadixTypes keys = radix_types(sort_call<std::uint32_t>(few_elements, 0));
  const RadixTypes pairs = radix_types(sort_call<std::uint32_t>(few_elements, 4));
  const RadixTypes wide = radix_types(sort_call<std::uint64_t>(few_elements, 0));
  const RadixTypes records = radix_types(sort_call<double>(few_elements, 12));
  for (const PortableGroup& group : both_routes) {
    for (const RadixTypes& types : {keys, pairs, wide})
      check_compiles(PortableSortVariant{group, types}.spec(), {"histogram", "onesweep"});
    check_compiles(
        PortableSortVariant{.group = group, .types = records, .wide_counts = true}.spec(),
        {"histogram", "onesweep"});
    check_compiles(ShortSortVariant{{group, 8, 4}, keys, true}.spec(), {"sort_short_segments"});
    check_compiles(ShortSortVariant{{group, 4, 8}, records}.spec(), {"sort_short_segments"});
    check_compiles(LongSortVariant{group, pairs}.spec(), {"sort_long_segments"});
  }
}

}  // namespace
}  // namespace bifold::detail
