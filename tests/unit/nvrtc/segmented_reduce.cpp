#include <cstdint>

#include "algorithms/segmented/nvidia/reduce.hpp"
#include "hal/scan/scan.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

void check_segmented_reduce(const Fold& fold, const Formula& input, unsigned architecture = 90) {
  const SegmentedReduceVariant variant{fold.type.size, sizeof(std::uint32_t)};
  check_compiles(variant.spec(), ScanInput{scan_call(fold, input, many_elements, false)}.fusion,
                 {"reduce_segments"}, architecture);
}

TEST_CASE("segmented reductions compile") {
  check_segmented_reduce(make_fold<float>(Op::sum, {}), plain_input<float>());
}

TEST_CASE("segmented reductions compile with a user's operator or expression") {
  for (const Fold& fold : {record_fold(3), record_fold(32)})
    check_segmented_reduce(fold, formula_of(fold, {}));
  check_segmented_reduce(make_fold<std::uint64_t>(Op::sum, {}), plain_input<std::uint8_t>());
}

TEST_CASE("the reduction of few segments compiles") {
  for (const Fold& fold : {make_fold<float>(Op::sum, {}), record_fold(32)}) {
    const SegmentedReduceVariant variant{fold.type.size, sizeof(std::uint64_t), true};
    check_compiles(variant.spec(), {&fold}, {"reduce_segments"});
  }
}

TEST_CASE("segmented reductions compile for older and newer GPUs") {
  for (const unsigned architecture : other_architectures)
    check_segmented_reduce(make_fold<double>(Op::sum, {}), plain_input<double>(), architecture);
}

}  // namespace
}  // namespace bifold::detail
