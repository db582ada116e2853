#include <cstdint>

#include "algorithms/select/nvidia/single_pass_select.hpp"
#include "hal/scan/scan.hpp"
#include "tests/unit/nvrtc/scan_calls.hpp"

namespace bifold::detail {
namespace {

void check_select(const SelectCall& call, unsigned architecture = 90) {
  const Fold sum = counting_fold(call.length.capacity);
  check_compiles(SinglePassSelectVariant::of(call).spec(), {&sum, &call.condition}, {"select"},
                 architecture);
}

void check_select_of_heads(std::size_t count, std::size_t element_size, bool partitions) {
  const Region elements{nullptr, 0, count, element_size};
  const Region indices = span_of<std::uint32_t>(partitions ? 0 : 1);
  check_select(
      {head_condition(), {count}, {}, count, elements, elements, indices, false, partitions});
}

TEST_CASE("selections compile") {
  check_select_of_heads(few_elements, 4, false);
  check_select_of_heads(few_elements, 260, true);
  check_select_of_heads(4 * many_elements, 1, true);
}

TEST_CASE("a selection by its own input compiles for every GPU") {
  Formula condition = plain_input<std::uint32_t>();
  condition.text.expression = "x >> 31";
  const Region elements = span_of<std::uint32_t>(many_elements);
  const SelectCall call{condition, {many_elements}, {}, many_elements, elements, elements};
  CHECK_EQ(SinglePassSelectVariant::of(call).input_term, 1);
  check_select(call);
  for (const unsigned architecture : other_architectures) check_select(call, architecture);
}

}  // namespace
}  // namespace bifold::detail
