#include "algorithms/sort/portable/sort.hpp"

#include <algorithm>
#include <cstdint>

#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

portable_sort_tuning::Tile tile_for(const RadixTypes& types) {
  const bool wide_values = types.value_words == 1 && types.word_bytes == 8;
  return types.key_bytes == 8 || wide_values ? portable_sort_tuning::wide
                                             : portable_sort_tuning::narrow;
}

}  // namespace

ProgramSpec tile_sort_spec(std::string_view path, const PortableGroup& group,
                           const RadixTypes& types, std::size_t count_bytes) {
  ProgramSpec spec = radix_spec(path, types, portable_sort_tuning::digit_bits);
  group.define_in(spec, tile_for(types).resident);
  spec.define({{"ITEMS", cat(tile_for(types).items)}, {"Count", word_name(count_bytes)}});
  return spec;
}

PortableSortVariant PortableSortVariant::of(const Queue& queue, const SortCall& call) {
  PortableSortVariant variant{PortableGroup::up_to(portable_sort_tuning::threads, queue),
                              radix_types(call)};
  variant.wide_counts = call.keys.count >> variant.count_bits != 0;
  return variant;
}

ProgramSpec PortableSortVariant::spec() const {
  namespace tuning = portable_sort_tuning;
  ProgramSpec spec =
      tile_sort_spec("algorithms/sort/portable/onesweep.kernel", group, types, wide_counts ? 8 : 4);
  spec.define({{"DESCRIPTOR_WORDS", wide_counts ? "2" : "1"},
               {"COUNT_BITS", cat(count_bits)},
               {"POLLS", cat(polls)},
               {"WINDOW", cat(tuning::look_back_window)},
               {"HISTOGRAM_ITEMS", cat(tuning::histogram_items)}});
  return spec;
}

void sort_portably(Queue& queue, const SortCall& call, PortableSortVariant variant) {
  namespace tuning = portable_sort_tuning;
  constexpr std::size_t bins = std::size_t{1} << tuning::digit_bits;
  const InternalProgram& program = fitted_program(queue, variant);
  const PortableGroup& group = variant.group;
  const std::size_t n = call.keys.count;
  const std::size_t tiles = divide_up(n, group.threads * tile_for(variant.types).items);
  const std::size_t most_passes = 8 * call.key.size / tuning::digit_bits;

  const RadixPasses passes{queue, call, tuning::digit_bits};
  const Scratch sums{queue, most_passes + (2 * bins * passes.count()), sizeof(std::uint32_t)};
  const Scratch descriptors{queue, tiles * bins * (variant.wide_counts ? 2 : 1),
                            sizeof(std::uint32_t)};
  fill(queue, sums.region(), bytes_of(std::uint32_t{0}));

  // A group's counts have 32 bits.
  const std::size_t counting_groups = std::min(
      divide_up(n, group.threads * tuning::histogram_items),
      (tuning::histogram_groups_per_unit * queue.device().info().compute_units) + (n >> 31U));
  run(queue, program.kernel("histogram"), group.times(counting_groups), call.keys, sums.region(),
      descriptors.region(), descriptors.region().count, call.length, passes.flip(), call.begin_bit,
      call.end_bit);
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    const RadixPasses::Arrays from = passes.from(pass);
    const RadixPasses::Arrays to = passes.to(pass);
    run(queue, program.kernel("onesweep"), group.times(tiles), from.keys, to.keys, from.values,
        to.values, sums.region(), descriptors.region(), call.length, passes.flip(), call.begin_bit,
        call.end_bit, pass);
  }
  passes.copy_back(queue);
}

}  // namespace bifold::detail
