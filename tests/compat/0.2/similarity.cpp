#include "compat.hpp"

namespace compat {

void use_similarity(bf::Queue& queue) {
  const auto euclidean = bf::Similarity::euclidean;
  // By the cosine, row 0 would be nearest to row 1.
  const bf::FeatureRows rows =
      bf::DenseRows{.values = buffer_of<float>(queue, {8, 0, 20, 0, 8, 1}).span(), .width = 2};
  const auto expect_first = [&](const bf::Matches& matches) {
    expect(first_of(queue, matches.ids) == 2 && about(first_of(queue, matches.scores), 1));
  };
  expect_first(bf::exact_knn(queue, euclidean, rows, rows, 1, {.first_id = 0}));
  expect_first(bf::knn_graph(queue, euclidean, rows, 1, {.recall = 1}));

  const bf::LshAdviceOptions wishes{.queries = rows,
                                    .recall = 0.9F,
                                    .index = {.tables = 16, .hashes_per_table = 1},
                                    .rerank = true,
                                    .candidates = 3,
                                    .allow_exact = false};
  const bf::LshAdvice advice = bf::advise_lsh(queue, euclidean, rows, 1, wishes);
  expect(!advice.exact && advice.index.tables == 16 && advice.recall >= 0.9F);
  bf::LshIndex index{queue, advice.family, 3, advice.index};
  index.add(queue, rows);
  expect_first(index.query(
      queue, rows, 1,
      {.rerank = rows, .candidates = advice.candidates, .first_id = 0, .similarity = euclidean}));
}

}  // namespace compat
