#include "algorithms/similarity/nvidia/half_filter.hpp"
#include "algorithms/similarity/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the exact search and re-ranking compile") {
  using enum Metric;
  check_compiles(MatchesVariant{}.spec(),
                 {"check_rows", "keep_scores", "cut_lists", "unpack_matches"});
  for (const Metric metric : {jaccard, sparse_cosine, dense_cosine, euclidean}) {
    const Scoring scoring{metric};
    check_compiles(PairsVariant{scoring}.spec(),
                   {"measure_rows", "offer_pairs", "offer_survivors", "score_candidates"});
    if (metric == jaccard || metric == sparse_cosine) {
      check_compiles(PostingsVariant{scoring}.spec(),
                     {"find_chunk", "count_postings", "place_postings", "search_postings"});
    } else {
      const DenseTilesVariant tiles{scoring, similarity_tuning::gpu_tile, metric == dense_cosine};
      check_compiles(tiles.spec(), {"offer_tiles"});
    }
  }
}

TEST_CASE("the filter in half precision compiles for every GPU") {
  check_compiles(HalfFilterVariant::spec(), {"pack_rows", "filter_pairs"});
  for (const unsigned architecture : other_architectures)
    check_compiles(HalfFilterVariant::spec(), {"pack_rows", "filter_pairs"}, architecture);
}

}  // namespace
}  // namespace bifold::detail
