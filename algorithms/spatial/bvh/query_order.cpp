#include "algorithms/spatial/bvh/query_order.hpp"

#include <bifold/sort.hpp>

#include <algorithm>

#include "algorithms/spatial/bvh/recipes.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

// Tuned on an H100.
constexpr std::size_t sorted_from = 16384;
constexpr int unsorted_key_bits = 16;
constexpr std::size_t walkers_in_group = 64;

}  // namespace

ProgramSpec query_order_recipe(const RecipeKey& /*key*/) {
  return {kernel_file("algorithms/spatial/bvh/query_order.kernel"), {}, {"key_places", "key_rays"}};
}

Scratch query_order(Queue& queue, const Bvh& tree, const Items& queries, Keyed keyed,
                    bool coherent) {
  const std::size_t n = coherent || queries.count() < sorted_from ? 0 : queries.count();
  Scratch order{queue, n, sizeof(std::uint32_t)};
  if (n == 0) return order;
  const Scratch keys{queue, n, sizeof(std::uint32_t)};
  run(queue, builtin(queue, query_order_recipe, {})[static_cast<std::size_t>(keyed)], n,
      argument_of(tree), queries.words, queries.stride, static_cast<std::uint32_t>(n),
      keys.region(), order.region());
  sort(queue, type_of<std::uint32_t>, {keys.region()}, List{order.region()},
       {.begin_bit = unsorted_key_bits});
  return order;
}

Range walking_range(const KernelState& kernel, std::size_t count) noexcept {
  const std::size_t group = groups_of_up_to(walkers_in_group, kernel, 1).items()[0];
  return whole_groups(divide_up(count, group), group);
}

}  // namespace bifold::detail
