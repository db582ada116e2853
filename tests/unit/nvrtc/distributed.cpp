#include "algorithms/distributed/accumulator_rows.hpp"
#include "algorithms/distributed/fluid/split_fluid.hpp"
#include "algorithms/distributed/partial_sums.hpp"
#include "algorithms/distributed/particles/programs.hpp"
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

TEST_CASE("the kernels that move particles between ranks compile") {
  check_compiles(SpacePartitionVariant{2, sizeof(double)}.spec(),
                 {"find_owners", "sample_points", "find_leavers", "find_ghosts"});
  check_compiles(RecordsVariant::spec(),
                 {"pack_records", "unpack_records", "find_ends", "find_targets"});
  check_compiles(FluidPlacesVariant::spec(), {"mark_own", "number_places", "renumber"});
}

}  // namespace
}  // namespace bifold::detail
