#pragma once

#include <bifold/similarity.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "hal/launch/builtin.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// Rows of either kind, as features.kernel takes them. The caller's spans keep them alive.
struct Features {
  bool sparse = false;
  Region offsets, columns, values;
  std::uint64_t extent = 0;
  std::size_t rows = 0;

  [[nodiscard]] Features part(std::size_t first, std::size_t count) const;
};

/// Refuses what the host can see to be wrong. `name` is plural.
Features features_of(const Checks& check, std::string_view name, const FeatureRows& rows,
                     Similarity similarity);

/// Raises a fault for the first row that is wrong within.
void check_contents(const Checks& check, Queue& queue, std::string_view name, const Features& rows);

/// Work-items for a group that shares a row or a query: `on_a_gpu`, or on a CPU one.
std::size_t team_size(const Queue& queue, const KernelState& kernel, std::size_t on_a_gpu);

// Keys: whether groups have one work-item; and for collisions, whether the table is local.
ProgramSpec similarity_recipe(const RecipeKey& key);
ProgramSpec lsh_hashes_recipe(const RecipeKey& key);
ProgramSpec lsh_buckets_recipe(const RecipeKey& key);
ProgramSpec lsh_collisions_recipe(const RecipeKey& key);

const Builtin& search_kernels(const Queue& queue, RecipeMaker maker, bool local_table = false);
ProgramSpec search_recipe(const Source& source, const RecipeKey& key,
                          std::vector<std::string> kernels);

enum SimilarityKernel : std::uint8_t {
  check_rows_kernel,
  measure_rows_kernel,
  score_pairs_kernel,
  keep_scores_kernel,
  unpack_matches_kernel
};

}  // namespace bifold::detail
