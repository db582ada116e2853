#include "algorithms/lsh/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the LSH index compiles") {
  check_compiles(LshHashesVariant{}.spec(), {"minhash", "project_sparse", "project_dense"});
  check_compiles(LshBucketsVariant::spec(),
                 {"find_reservoirs", "make_insertions", "merge_insertions"});
  check_compiles(LshSampleVariant::spec(), {"copy_rows"});
  for (const bool local : {false, true})
    check_compiles(LshCollisionsVariant{.local_table = local}.spec(), {"count_collisions"});
}

}  // namespace
}  // namespace bifold::detail
