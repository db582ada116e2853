#include <cstdint>

#include "algorithms/by_key/nvidia/few_runs.hpp"
#include "algorithms/by_key/nvidia/single_pass_by_key.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

template <class T>
void check_runs(bool reduces, unsigned architecture = 90) {
  const Fold fold = make_fold<T>(Op::min, {});
  const Formula input = plain_input<T>();
  const Formula heads = head_condition();
  const ScanCall call = scan_call(fold, input, many_elements, !reduces);
  const Region keys = span_of<float>(reduces ? many_elements : 0);
  const auto variant =
      SinglePassByKeyVariant::of(call, {heads, {many_elements}, {}, many_elements, keys, keys});
  check_compiles(variant.spec(), KeyedScan{call, heads}.fusion(), {"scan_runs"}, architecture);
}

TEST_CASE_TEMPLATE("scans by key compile", T, std::int8_t, std::uint32_t, double) {
  check_runs<T>(true);
  check_runs<T>(false);
}

TEST_CASE("the reduction of few runs compiles") {
  const Formula heads = head_condition();
  const Region keys = span_of<float>(few_elements);
  for (const Fold& fold : {make_fold<float>(Op::sum, {}), record_fold(32)}) {
    const auto variant =
        FewRunsVariant::of(scan_call(fold, formula_of(fold, {}), few_elements, false),
                           {heads, {few_elements}, {}, few_elements, keys, keys});
    check_compiles(variant.spec(), {&fold, &heads}, {"reduce_runs"});
  }
}

TEST_CASE("scans by key compile for older and newer GPUs") {
  for (const unsigned architecture : other_architectures)
    check_runs<std::uint32_t>(true, architecture);
}

}  // namespace
}  // namespace bifold::detail
