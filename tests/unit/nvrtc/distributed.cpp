#include "algorithms/distributed/accumulator_rows.hpp"
#include "algorithms/distributed/partial_sums.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the distributed calls' partial sums compile") {
  const Fold fold = record_fold(12);
  check_compiles(PartialSumsVariant::spec(), {&fold}, {"combine_in_turn"});
}

TEST_CASE("the kernels that add up the ranks' accumulators compile") {
  check_compiles(AccumulatorRowsVariant{sizeof(double)}.spec(),
                 {"measure_rows", "pack_rows", "unpack_rows"});
}

}  // namespace
}  // namespace bifold::detail
