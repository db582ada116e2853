#include <bifold/permute.hpp>

#include <algorithm>
#include <cstdint>

#include "algorithms/permute/program.hpp"
#include "algorithms/permute/tuning.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/scan/family.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t places_in_word = 16;  // each place has two bits of `marks`

/// The program for one call, and the arguments that its kernels share.
class Permutation {
 public:
  Permutation(Queue& queue, const Region& input, const Type& index, const Region& indices,
              const Region& output, const LengthArgument& length, const LengthArgument& size)
      : queue_{&queue},
        input_{input},
        indices_{indices},
        output_{output},
        length_{length},
        size_{size},
        word_{std::min(word_size(input), word_size(output))},
        variant_{
            .index = index,
            .word_bytes = word_,
            .element_words = input.element_size / word_,
            .items = queue.device().info().kind == DeviceKind::cpu ? 1 : permute_tuning::items} {}

  void gather() const { launch("gather", words(), "an index is outside the input"); }
  void scatter_distinct() const { launch("scatter", words(), outside_output); }

  void scatter() const {
    const bool is_short = std::max(indices_.count, output_.count) <= permute_tuning::short_up_to;
    is_short&& family_for(*queue_) == Family::nvidia ? short_scatter() : claim_and_resolve();
  }

 private:
  static constexpr std::string_view outside_output = "an index is outside the output";

  void short_scatter() const {
    PermuteVariant variant = variant_;
    variant.is_short_scatter = true;
    run(*queue_, internal_program(*queue_, variant).kernel("short_scatter"),
        whole_groups(divide_up(indices_.count, permute_tuning::short_group_size),
                     permute_tuning::short_group_size),
        input_, indices_, output_, length_, size_, FaultArgument{outside_output, length_.call},
        tile_state_for(*queue_, output_.count, sizeof(std::uint32_t)));
  }

  void claim_and_resolve() const {
    const Scratch marks{*queue_, 1 + divide_up(output_.count, places_in_word),
                        sizeof(std::uint32_t)};
    const Scratch winners{*queue_, output_.count, sizeof(std::uint32_t)};
    fill(*queue_, marks.region(), bytes_of(std::uint32_t{0}));
    launch("claim", indices_.count, outside_output, marks.region(), winners.region());

    const DeviceInfo& device = queue_->device().info();
    const KernelState& resolve = internal_program(*queue_, variant_).kernel("resolve");
    const Range range = groups_of_up_to(
        device.kind == DeviceKind::cpu ? 1 : permute_tuning::resolving_group_size, resolve,
        std::min(divide_up(indices_.count, permute_tuning::resolving_group_size),
                 permute_tuning::resolving_groups_per_compute_unit * device.compute_units));
    for (const Region& output : {Region{}, output_}) {
      run(*queue_, resolve, range, input_, indices_, output, length_, size_, marks.region(),
          winners.region());
    }
  }

  [[nodiscard]] std::size_t words() const { return indices_.count * (input_.element_size / word_); }

  template <class... Args>
  void launch(std::string_view kernel, std::size_t items, std::string_view fault,
              const Args&... args) const {
    run(*queue_, internal_program(*queue_, variant_).kernel(kernel),
        divide_up(items, variant_.items), input_, indices_, output_, length_, size_,
        FaultArgument{fault, length_.call}, args...);
  }

  Queue* queue_;
  Region input_;
  Region indices_;
  Region output_;
  LengthArgument length_;
  LengthArgument size_;  // of the span that the indices point into
  std::size_t word_;
  PermuteVariant variant_;
};

}  // namespace

void gather(Queue& queue, const List& input, const Type& index, const List& indices,
            const List& output) {
  const Checks check{"gather", queue};
  Spans spans{check};
  const LengthArgument size = spans.also_reads("the input", input);
  spans.reads("the index span", indices);
  spans.writes("the output", output);
  spans.run(queue, [&] {
    if (indices.elements.count == 0) return;
    Permutation{queue,           input.elements, index, indices.elements,
                output.elements, spans.length(), size}
        .gather();
  });
}

void scatter(Queue& queue, const List& input, const Type& index, const List& indices,
             const List& output, const ScatterOptions& options) {
  const Checks check{"scatter", queue};
  Spans spans{check};
  spans.reads("the input", input);
  spans.reads("the index span", indices);
  const LengthArgument size = spans.also_writes("the output", output);
  if (!options.distinct) check.fits_32_bits({"the index span", indices.elements});
  spans.run(queue, [&] {
    if (indices.elements.count == 0) return;
    const Permutation permutation{queue,           input.elements, index, indices.elements,
                                  output.elements, spans.length(), size};
    options.distinct ? permutation.scatter_distinct() : permutation.scatter();
  });
}

}  // namespace bifold::detail
