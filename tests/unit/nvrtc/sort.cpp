#include <cstdint>

#include "algorithms/sort/nvidia/enumeration_sort.hpp"
#include "algorithms/sort/nvidia/group_sort.hpp"
#include "algorithms/sort/nvidia/onesweep.hpp"
#include "compile.hpp"
#include "sort_call.hpp"

namespace bifold::detail {
namespace {

void check_onesweep(const SortCall& call, SortValues values, unsigned architecture = 90) {
  check_compiles(onesweep_variant(call, values).spec(), {"histogram", "onesweep"}, architecture);
}

void check_local_sort(const SortCall& call, unsigned architecture = 90) {
  check_compiles(local_sort_variant(call).spec(), {"local_sort"}, architecture);
}

void check_short_sorts(const SortCall& call, unsigned architecture = 90) {
  check_compiles(group_sort_variant(call).spec(), {"group_sort"}, architecture);
  check_compiles(EnumerationSortVariant{radix_types(call)}.spec(), {"enumeration_sort"},
                 architecture);
}

TEST_CASE_TEMPLATE("sorts compile", Key, std::uint32_t, double) {
  for (const std::size_t value_size : {0U, 1U, 8U, 12U})
    check_onesweep(sort_call<Key>(many_elements, value_size), SortValues::given);
  check_onesweep(sort_call<Key>(few_elements, 4), SortValues::unwritten_indices);
  for (const std::size_t value_size : {0U, 1U, 8U})
    check_local_sort(sort_call<Key>(many_elements, value_size));
  for (const std::size_t value_size : {0U, 12U})
    check_short_sorts(sort_call<Key>(few_elements, value_size));
}

TEST_CASE("sorts of narrow keys compile") {
  check_onesweep(sort_call<std::uint8_t>(many_elements, 4), SortValues::given);
  check_onesweep(sort_call<std::uint8_t>(few_elements, 0), SortValues::given);
  check_onesweep(sort_call<std::int16_t>(few_elements, 0), SortValues::given);
  check_short_sorts(sort_call<std::uint8_t>(few_elements, 4));
}

TEST_CASE("the sort's helper kernels compile") {
  const RadixTypes types = radix_types(sort_call<double>(few_elements, 0));
  check_compiles(CountSortedVariant{types}.spec(), {"count_sorted"});
  check_compiles(CopyBackVariant{types}.spec(), {"copy_back"});
}

TEST_CASE("sorts compile for other architectures") {
  for (const unsigned architecture : other_architectures) {
    check_onesweep(sort_call<std::uint32_t>(many_elements, 4), SortValues::given, architecture);
    check_local_sort(sort_call<std::uint64_t>(many_elements, 0), architecture);
    check_short_sorts(sort_call<std::uint32_t>(many_elements, 4), architecture);
  }
}

}  // namespace
}  // namespace bifold::detail
