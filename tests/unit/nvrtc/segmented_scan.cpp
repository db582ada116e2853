#include <cstdint>

#include "algorithms/segmented/scan.hpp"
#include "hal/scan/scan.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

void check_segmented_scan(const ScanCall& call, KernelNames kernels, unsigned architecture = 90) {
  const auto variant = SegmentedScanVariant::of(call, {span_of<std::uint32_t>(1), {}}, true);
  check_compiles(variant.spec(), ScanInput{call}.fusion, kernels, architecture);
}

TEST_CASE("segmented scans compile") {
  const Fold sum = make_fold<float>(Op::sum, {});
  const Formula input = plain_input<float>();
  check_segmented_scan(scan_call(sum, input, many_elements, false), {"scan_segments"});
  check_segmented_scan(scan_call(sum, input, many_elements, true),
                       {"scan_segments", "scan_chunks"});
}

TEST_CASE("segmented scans compile with a user's operator or expression") {
  const Fold small = record_fold(3);
  check_segmented_scan(scan_call(small, formula_of(small, {}), many_elements, true),
                       {"scan_segments", "scan_chunks"});
  const Fold large = record_fold(32);
  check_segmented_scan(scan_call(large, formula_of(large, {}), many_elements, false),
                       {"scan_segments"});
  const Fold sum = make_fold<std::uint64_t>(Op::sum, {});
  check_segmented_scan(scan_call(sum, plain_input<std::uint8_t>(), many_elements, true),
                       {"scan_segments", "scan_chunks"});
}

TEST_CASE("segmented scans compile for older and newer GPUs") {
  const Fold sum = make_fold<double>(Op::sum, {});
  for (const unsigned architecture : other_architectures) {
    check_segmented_scan(scan_call(sum, plain_input<double>(), many_elements, false),
                         {"scan_segments"}, architecture);
  }
}

}  // namespace
}  // namespace bifold::detail
