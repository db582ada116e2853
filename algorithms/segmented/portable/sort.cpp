#include <algorithm>
#include <bit>
#include <cstdint>

#include "algorithms/segmented/segments.hpp"
#include "algorithms/segmented/sort.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {

ProgramSpec relabel_recipe(const RecipeKey& key) {
  ProgramSpec recipe = radix_recipe(kernel_file("algorithms/segmented/portable/sort.kernel"), key,
                                    1, {"number", "label", "place"});
  recipe.define({{"Offset", word_name(key[4])}});
  return recipe;
}

void sort_segments_as_one(Queue& queue, const SortCall& call, const Segments& segments) {
  RecipeKey key = radix_key(call);
  key[4] = segments.offsets.element_size;
  const Builtin& program = builtin(queue, relabel_recipe, key);
  const std::size_t n = call.keys.count;
  const Region values = call.values.value_or(Region{});
  const Scratch keys{queue, n, call.keys.element_size};
  const Scratch order{queue, n, sizeof(std::uint32_t)};
  const Scratch labels{queue, n, sizeof(std::uint32_t)};

  run(queue, program[0], std::max(n, segments.count.capacity), order.region(), segments.offsets,
      call.length, segments.count, bad_offsets(call.length));
  copy(queue, call.keys, keys.region());
  SortCall by_key = call;
  by_key.keys = keys.region();
  by_key.values = order.region();
  dispatch_sort(queue, by_key);

  run(queue, program[1], n, order.region(), labels.region(), segments.offsets, call.length,
      segments.count);
  const auto label_bits = static_cast<unsigned>(std::bit_width(segments.count.capacity + 1));
  dispatch_sort(queue, {type_of<std::uint32_t>, labels.region(), order.region(), call.length, false,
                        0, std::min(label_bits, 32U)});

  const Scratch spare_values{queue, values.count, values.element_size};
  copy(queue, call.keys, keys.region());
  copy(queue, values, spare_values.region());
  run(queue, program[2], n, keys.region(), call.keys, spare_values.region(), values, order.region(),
      segments.offsets, call.length, segments.count);
}

}  // namespace bifold::detail
