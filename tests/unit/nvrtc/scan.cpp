#include <cstdint>

#include "hal/scan/nvidia/scan.hpp"
#include "hal/scan/scan.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

void check_single_pass(const ScanCall& call, unsigned architecture = 90) {
  const Fusion fusion = ScanInput{call}.fusion;
  if (call.output.count != 0) {
    check_compiles(SinglePassScanVariant::of(call).spec(), fusion, {"scan"}, architecture);
  } else {
    check_compiles(SinglePassReduceVariant::of(call).spec(), fusion, {"reduce"}, architecture);
  }
}

TEST_CASE_TEMPLATE("scans compile", T, std::int8_t, std::int32_t, std::uint64_t, float, double) {
  const Formula input = plain_input<T>();
  check_single_pass(scan_call(make_fold<T>(Op::sum, {}), input, many_elements, true));
  check_single_pass(scan_call(make_fold<T>(Op::min, {}), input, few_elements, true));
  check_single_pass(scan_call(make_fold<T>(Op::max, {}), input, many_elements, false));
}

TEST_CASE("scans compile with a user's operator") {
  for (const std::uint32_t size : {3U, 32U}) {
    const Fold fold = record_fold(size);
    check_single_pass(scan_call(fold, formula_of(fold, {}), many_elements, true));
  }
}

TEST_CASE("scans compile with an expression") {
  const Fold sum = make_fold<std::uint64_t>(Op::sum, {});
  const Formula bytes = plain_input<std::uint8_t>();
  check_single_pass(scan_call(sum, bytes, many_elements, true));
  check_single_pass(scan_call(make_fold<float>(Op::sum, {}), bytes, many_elements, false));
  const ScanCall reduction = scan_call(sum, bytes, many_elements, false);
  check_compiles(AnyOrderReduceVariant::of(reduction).spec(), ScanInput{reduction}.fusion,
                 {"reduce"});
}

TEST_CASE("scans compile for older and newer GPUs") {
  const Fold sum = make_fold<double>(Op::sum, {});
  for (const unsigned architecture : other_architectures) {
    for (const bool writes : {true, false})
      check_single_pass(scan_call(sum, plain_input<double>(), many_elements, writes), architecture);
  }
}

}  // namespace
}  // namespace bifold::detail
