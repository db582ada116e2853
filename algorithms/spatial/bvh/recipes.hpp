#pragma once

#include <cstddef>

#include "hal/launch/builtin.hpp"

namespace bifold::detail {

/// It takes no key.
ProgramSpec bvh_build_recipe(const RecipeKey& key);
ProgramSpec query_order_recipe(const RecipeKey& key);

/// The first number of a key, in the order of bvh_batches.kernel.
enum class Batch : std::size_t { first_hit, any_hit, closest_point };
ProgramSpec bvh_batch_recipe(const RecipeKey& key);

/// The first number of a key.
enum class RowQuery : std::size_t { boxes, spheres, leaves };
ProgramSpec bvh_rows_recipe(const RecipeKey& key);

}  // namespace bifold::detail
