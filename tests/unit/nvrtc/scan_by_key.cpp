#include <cstdint>

#include "algorithms/by_key/nvidia/runs.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

/// Selects the heads among float keys.
SelectCall heads_among(std::size_t count, bool moves_keys) {
  static const Formula condition = head_condition();
  const Region keys = span_of<float>(count);
  return {condition, {count}, {}, count, keys, moves_keys ? keys : Region{}};
}

void check_runs(const Fold& fold, bool reduces, unsigned architecture = 90) {
  const auto variant = RunsVariant::of(heads_among(many_elements, reduces), &fold);
  check_compiles(variant.spec(), {&fold}, {"scan_runs"}, architecture);
}

TEST_CASE("scans and reductions by key compile") {
  for (const Fold& fold :
       {make_fold<std::int8_t>(Op::min, {}), make_fold<double>(Op::sum, {}), record_fold(32)}) {
    check_runs(fold, true);
    check_runs(fold, false);
  }
}

TEST_CASE("run lengths compile") {
  const Fold sum = make_fold<std::uint32_t>(Op::sum, {});
  check_compiles(RunsVariant::of(heads_among(few_elements, true), nullptr).spec(), {&sum},
                 {"run_lengths"});
}

TEST_CASE("the reduction of few runs compiles") {
  for (const Fold& fold : {make_fold<float>(Op::sum, {}), record_fold(32)}) {
    const FewRunsVariant variant{RunKeys::of(heads_among(few_elements, true)), fold.type.size};
    check_compiles(variant.spec(), {&fold}, {"reduce_runs"});
  }
}

TEST_CASE("reductions by key compile for older and newer GPUs") {
  for (const unsigned architecture : other_architectures)
    check_runs(make_fold<float>(Op::sum, {}), true, architecture);
}

}  // namespace
}  // namespace bifold::detail
