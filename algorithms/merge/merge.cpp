#include <bifold/comparison.hpp>
#include <bifold/permute.hpp>
#include <bifold/transfer.hpp>
#include <bifold/transform.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "algorithms/merge/program.hpp"
#include "hal/fusion/expression_text.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/scan/family.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t max_key_bytes = 256;

// Adds the comparison's operands to `spans`.
void check_comparison(const Checks& check, Spans& spans, const Element& key,
                      const Formula& comparison) {
  check.supported(key.type);
  check.supported(key.components.type);
  if (key.type.size > max_key_bytes) {
    check.refuse("the elements have ", key.type.size, " bytes, but a comparison takes at most ",
                 max_key_bytes, "; sort smaller keys, and move the rest as their values");
  }
  for (const Term& term : comparison.terms) {
    if (term.name == "a" || term.name == "b") {
      check.refuse("an operand cannot be named \"", term.name,
                   "\": that is one of the elements that are compared");
    }
    if (term.role == Role::vector) {
      check.refuse("the operand \"", term.name,
                   "\" is a span, but a comparison takes only values and scalar(span)");
    }
  }
  const std::string& text = comparison.text.expression;
  if (text.find("index") != std::string::npos && check.naming_the_call([&] {
        return std::ranges::count(ExpressionText{text}.names(), "index") != 0;
      })) {
    check.refuse("a comparison has no `index`; elements that tie keep their order without it");
  }
  spans.reads(comparison);
}

struct Arrays {
  Region keys;
  Region values = {};
};

/// The kernels for one call, and the scratch that its passes share.
class Merger {
 public:
  Merger(Queue& queue, const MergeVariant& variant, const Element& key, const Formula& comparison,
         std::size_t capacity)
      : queue_{&queue},
        variant_{with_group(queue, variant)},
        formula_{with_compared_terms(comparison, key)},
        program_{&fitted_program(queue, variant_, fusion())},
        tiles_{divide_up(capacity, variant_.tile().size())},
        parts_{queue, tiles_, ways() * (sizeof(std::uint64_t) + sizeof(std::uint32_t))},
        crossed_{queue, 1, sizeof(std::uint32_t)} {}

  [[nodiscard]] std::size_t tiles() const noexcept { return tiles_; }
  [[nodiscard]] std::size_t ways() const noexcept { return variant_.tuning().ways; }

  /// The keys may be sorted in place, but not the values.
  void sort_tiles(const Arrays& from, const Arrays& to, const LengthArgument& length) const {
    run_fused(*queue_, program_->kernel("sort_tiles"), variant_.group.times(tiles_), fusion(),
              from.keys, from.values, to.keys, to.values, crossed_.region(), length);
  }

  /// One pass of the sort, over sorted runs of `run_tiles` tiles each.
  void merge_runs(const Arrays& from, const Arrays& to, const LengthArgument& length,
                  std::uint64_t run_tiles) const {
    pass(from, length, {}, {.call = length.call}, to, run_tiles);
  }

  void merge_spans(const Region& first, const LengthArgument& first_length, const Region& second,
                   const LengthArgument& second_length, const Region& output) const {
    if (partition_groups() > 1) fill(*queue_, crossed_.region(), bytes_of(std::uint32_t{0}));
    pass({first}, first_length, second, second_length, {output}, 0);
  }

 private:
  static MergeVariant with_group(const Queue& queue, MergeVariant variant) {
    const std::size_t threads = family_for(queue) == Family::cpu ? 1 : variant.tile().slots;
    variant.group = PortableGroup::up_to(threads, queue);
    variant.group.subgroups = {.width = 1};  // the kernels use none
    return variant;
  }

  [[nodiscard]] Fusion fusion() const noexcept { return {nullptr, &formula_}; }

  [[nodiscard]] std::size_t partition_groups() const noexcept {
    return divide_up(tiles_, variant_.tuning().splits - 1);
  }

  void pass(const Arrays& first, const LengthArgument& first_length, const Region& second,
            const LengthArgument& second_length, const Arrays& to, std::uint64_t run_tiles) const {
    run_fused(*queue_, program_->kernel("partition"), variant_.group.times(partition_groups()),
              fusion(), first.keys, second, parts_.region(), crossed_.region(), first_length,
              second_length, run_tiles);
    run_fused(*queue_, program_->kernel("merge_tiles"), variant_.group.times(tiles_), fusion(),
              first.keys, second, first.values, to.keys, to.values, parts_.region(),
              crossed_.region(), first_length, second_length);
  }

  Queue* queue_;
  MergeVariant variant_;
  Formula formula_;
  const InternalProgram* program_;
  std::size_t tiles_;
  Scratch parts_;
  Scratch crossed_;
};

void sort_arrays(Queue& queue, const Element& key, const Formula& comparison, const Arrays& own,
                 const LengthArgument& length) {
  const bool has_values = own.values.count != 0;
  const Merger merger{queue,
                      {.sorts = true,
                       .key_bytes = key.type.size,
                       .piece_bytes = word_size(own.keys),
                       .value_bytes = has_values ? own.values.element_size : 0,
                       .value_piece_bytes = has_values ? word_size(own.values) : 1},
                      key,
                      comparison,
                      length.capacity};
  std::size_t passes = 0;
  for (std::size_t run = 1; run < merger.tiles(); run *= merger.ways()) ++passes;
  const Scratch spare_keys{queue, passes == 0 ? 0 : length.capacity, key.type.size};
  const Scratch spare_values{queue, own.values.count, own.values.element_size};

  // The tiles are sorted into whichever arrays make the last pass end in the caller's.
  Arrays from = own;
  Arrays to{spare_keys.region(), spare_values.region()};
  if (passes % 2 != 0) {
    merger.sort_tiles(from, to, length);
    std::swap(from, to);
  } else {
    if (has_values) copy(queue, own.values, to.values);
    merger.sort_tiles({own.keys, to.values}, own, length);
  }
  for (std::size_t run = 1; run < merger.tiles(); run *= merger.ways()) {
    merger.merge_runs(from, to, length, run);
    std::swap(from, to);
  }
}

void sort_through_indices(Queue& queue, const Element& key, const Formula& comparison,
                          const Arrays& own, const LengthArgument& length) {
  const Scratch indices{queue, length.capacity, sizeof(std::uint32_t)};
  const Scratch unsorted{queue, length.capacity, own.values.element_size};
  const List order{indices.region(), length.count};
  transform(length.call, queue, {{"index"}, {}}, element_of<std::uint32_t>, order);
  sort_arrays(queue, key, comparison, {own.keys, indices.region()}, length);
  copy(queue, own.values, unsorted.region());
  gather(queue, {unsorted.region()}, type_of<std::uint32_t>, order, {own.values});
}

}  // namespace

void merge_sort(Queue& queue, const Element& key, const List& keys,
                const std::optional<List>& values, const Formula& comparison) {
  const Checks check{values ? "sort_by_key" : "sort", queue};
  Spans spans{check};
  check_comparison(check, spans, key, comparison);
  spans.writes("the key span", keys);
  if (values) spans.writes("the value span", *values);
  const Arrays own{keys.elements, values ? values->elements : Region{}};
  const bool has_wide_values = own.values.element_size > merge_tuning::widest_moved_value;
  if (has_wide_values) check.fits_32_bits({"the value span", own.values});

  spans.run(queue, [&] {
    if (own.keys.count == 0) return;
    const auto method = has_wide_values ? sort_through_indices : sort_arrays;
    method(queue, key, comparison, own, spans.length());
  });
}

void merge(Queue& queue, const Element& key, const List& first, const List& second,
           const Region& output, const Formula& comparison) {
  const Checks check{"merge", queue};
  Spans spans{check};
  check_comparison(check, spans, key, comparison);
  const LengthArgument first_length = spans.also_reads("the first input", first);
  const LengthArgument second_length = spans.also_reads("the second input", second);
  check.same_count({"the output", output}, "the pair of inputs",
                   first.elements.count + second.elements.count);
  spans.also_writes("the output", {output});

  spans.run(queue, [&] {
    if (output.count == 0) return;
    const std::size_t piece_bytes =
        std::min({word_size(first.elements), word_size(second.elements), word_size(output)});
    const Merger merger{queue,
                        {.key_bytes = key.type.size, .piece_bytes = piece_bytes},
                        key,
                        comparison,
                        output.count};
    merger.merge_spans(first.elements, first_length, second.elements, second_length, output);
  });
}

}  // namespace bifold::detail
