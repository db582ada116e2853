#include <cstdint>

#include "algorithms/segmented/nvidia/sort.hpp"
#include "compile.hpp"
#include "sort_call.hpp"

namespace bifold::detail {
namespace {

void check_warp_sort(const SortCall& call, unsigned architecture = 90) {
  check_compiles(warp_sort_variant(call, {span_of<std::uint32_t>(1), {}}).spec(), {"warp_sort"},
                 architecture);
}

TEST_CASE_TEMPLATE("segmented sorts compile", Key, std::uint32_t, double) {
  for (const std::size_t value_size : {0U, 12U})
    check_warp_sort(sort_call<Key>(few_elements, value_size));
}

TEST_CASE("the sort of few segments compiles") {
  const GroupSortVariant sort = group_sort_variant(sort_call<std::uint32_t>(few_elements, 4));
  check_compiles(FewSegmentsVariant{sort, 8}.spec(), {"sort_few_segments"});
}

TEST_CASE("segmented sorts compile for other architectures") {
  for (const unsigned architecture : other_architectures)
    check_warp_sort(sort_call<std::uint32_t>(many_elements, 4), architecture);
}

}  // namespace
}  // namespace bifold::detail
