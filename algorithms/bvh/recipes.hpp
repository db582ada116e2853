#pragma once

#include <cstddef>

#include "hal/recipe.hpp"

namespace bifold::detail {

/// It takes no key.
Recipe bvh_build_recipe(const RecipeKey& key);
Recipe query_order_recipe(const RecipeKey& key);

/// The first number of a key, in the order of bvh_batches.kernel.
enum class Batch : std::size_t { first_hit, any_hit, closest_point };
Recipe bvh_batch_recipe(const RecipeKey& key);

/// The first number of a key.
enum class RowQuery : std::size_t { boxes, spheres, leaves };
Recipe bvh_rows_recipe(const RecipeKey& key);

}  // namespace bifold::detail
