#include "algorithms/distributed/partial_sums.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the distributed calls' partial sums compile") {
  const Fold fold = record_fold(12);
  check_compiles(PartialSumsVariant::spec(), {&fold}, {"combine_in_turn"});
}

}  // namespace
}  // namespace bifold::detail
