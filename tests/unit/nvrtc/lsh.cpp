#include "algorithms/lsh/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the searches by similarity compile") {
  check_compiles(SimilarityVariant{}.spec(),
                 {"check_rows", "measure_rows", "score_pairs", "keep_scores", "unpack_matches"});
  check_compiles(LshHashesVariant{}.spec(), {"minhash", "project_sparse", "project_dense"});
  check_compiles(LshBucketsVariant::spec(),
                 {"find_reservoirs", "make_insertions", "merge_insertions"});
  for (const bool local : {false, true})
    check_compiles(LshCollisionsVariant{.local_table = local}.spec(), {"count_collisions"});
}

}  // namespace
}  // namespace bifold::detail
