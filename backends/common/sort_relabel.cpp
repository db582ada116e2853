#include <algorithm>
#include <bit>
#include <cstdint>

#include "backends/common/segments.hpp"
#include "backends/common/sort.hpp"
#include "common_kernels.hpp"

namespace bifold::backend {

detail::Recipe relabel_recipe(const detail::RecipeKey& key) {
  detail::Recipe recipe = radix_recipe(kernels::sort_relabel, key, 1, {"number", "label", "place"});
  recipe.define({{"Offset", detail::word_name(key[4])}});
  recipe.include({kernels::segments});
  return recipe;
}

void sort_segments_as_one(Queue& queue, const SortCall& call, const Segments& segments) {
  detail::RecipeKey key = radix_key(call);
  key[4] = segments.offsets.element_size;
  const detail::Builtin& program = detail::builtin(queue, relabel_recipe, key);
  const std::size_t n = call.keys.count;
  const detail::Region values = call.values.value_or(detail::Region{});
  const detail::Scratch keys{queue, n, call.keys.element_size};
  const detail::Scratch order{queue, n, sizeof(std::uint32_t)};
  const detail::Scratch labels{queue, n, sizeof(std::uint32_t)};

  detail::run(queue, program[0], std::max(n, segments.count.capacity), order.region(),
              segments.offsets, call.length, segments.count, bad_offsets(call.length));
  detail::copy(queue, call.keys, keys.region());
  SortCall by_key = call;
  by_key.keys = keys.region();
  by_key.values = order.region();
  sort(queue, by_key);

  detail::run(queue, program[1], n, order.region(), labels.region(), segments.offsets, call.length,
              segments.count);
  const auto label_bits = static_cast<unsigned>(std::bit_width(segments.count.capacity + 1));
  sort(queue, {detail::type_of<std::uint32_t>, labels.region(), order.region(), call.length, false,
               0, std::min(label_bits, 32U)});

  const detail::Scratch spare_values{queue, values.count, values.element_size};
  detail::copy(queue, call.keys, keys.region());
  detail::copy(queue, values, spare_values.region());
  detail::run(queue, program[2], n, keys.region(), call.keys, spare_values.region(), values,
              order.region(), segments.offsets, call.length, segments.count);
}

}  // namespace bifold::backend
