#include <cstdint>

#include "algorithms/top_k/block_bests.hpp"
#include "algorithms/top_k/by_samples.hpp"
#include "algorithms/top_k/by_sorts.hpp"
#include "compile.hpp"
#include "sort_call.hpp"

namespace bifold::detail {
namespace {

TEST_CASE_TEMPLATE("top_k compiles", Key, std::int8_t, double) {
  constexpr Subgroups warps{.width = 32, .from_driver = true};
  const RadixTypes keys = radix_types(sort_call<Key>(few_elements, 0));
  check_compiles(BlockBestsVariant{{256, warps}, keys}.spec(), {"find_bests"});
  check_compiles(SampleSortVariant{{512, warps}, keys}.spec(),
                 {"draw_samples", "pick_splitters", "distribute", "sort_buckets"});
  check_compiles(CandidatesVariant{radix_types(sort_call<Key>(few_elements, 4))}.spec(),
                 {"gather_candidates", "store_indices"});
}

}  // namespace
}  // namespace bifold::detail
