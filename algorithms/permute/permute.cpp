#include <bifold/permute.hpp>

#include <algorithm>
#include <cstdint>

#include "hal/launch/builtin.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t gpu_items = 4;
constexpr std::size_t places_in_word = 16;
constexpr std::size_t settling_threads = 256;
constexpr std::size_t settling_groups_per_unit = 8;

ProgramSpec permute_recipe(const RecipeKey& key) {
  const Type index{.kind = static_cast<Kind>(key[0]), .size = static_cast<std::uint32_t>(key[1])};
  return {kernel_file("algorithms/permute/permute.kernel"),
          {.defines = {{"Index", type_name(index)},
                       {"Word", word_name(key[2])},
                       {"WORDS", cat(key[3])},
                       {"ITEMS", cat(key[4])}}},
          {"gather", "scatter", "claim", "settle"}};
}

/// The program for one call, and the arguments that its kernels share.
class Mover {
 public:
  Mover(Queue& queue, const Region& input, const Type& index, const Region& indices,
        const Region& output, const LengthArgument& length, const LengthArgument& size)
      : queue_{&queue},
        input_{input},
        indices_{indices},
        output_{output},
        length_{length},
        size_{size},
        word_{std::min(word_size(input), word_size(output))},
        items_{queue.device().info().kind == DeviceKind::cpu ? 1 : gpu_items},
        program_{&builtin(queue, permute_recipe,
                          {static_cast<std::size_t>(index.kind), index.size, word_,
                           input.element_size / word_, items_})} {}

  void gather() const { launch(0, words(), "an index is outside the input"); }
  void scatter_distinct() const { launch(1, words(), outside_output); }

  void scatter() const {
    const Scratch marks{*queue_, 1 + divide_up(output_.count, places_in_word),
                        sizeof(std::uint32_t)};
    const Scratch winners{*queue_, output_.count, sizeof(std::uint32_t)};
    fill(*queue_, marks.region(), bytes_of(std::uint32_t{0}));
    launch(2, indices_.count, outside_output, marks.region(), winners.region());

    const DeviceInfo& device = queue_->device().info();
    const KernelState& settle = (*program_)[3];
    const Range range =
        groups_of_up_to(device.kind == DeviceKind::cpu ? 1 : settling_threads, settle,
                        std::min(divide_up(indices_.count, settling_threads),
                                 settling_groups_per_unit * device.compute_units));
    for (const Region& output : {Region{}, output_}) {
      run(*queue_, settle, range, input_, indices_, output, length_, size_, marks.region(),
          winners.region());
    }
  }

 private:
  static constexpr std::string_view outside_output = "an index is outside the output";

  [[nodiscard]] std::size_t words() const { return indices_.count * (input_.element_size / word_); }

  template <class... Args>
  void launch(std::size_t kernel, std::size_t items, std::string_view fault,
              const Args&... args) const {
    run(*queue_, (*program_)[kernel], divide_up(items, items_), input_, indices_, output_, length_,
        size_, FaultArgument{fault, length_.call}, args...);
  }

  Queue* queue_;
  Region input_;
  Region indices_;
  Region output_;
  LengthArgument length_;
  LengthArgument size_;  // of the span that the indices point into
  std::size_t word_;
  std::size_t items_;
  const Builtin* program_;
};

}  // namespace

void gather(Queue& queue, const List& input, const Type& index, const List& indices,
            const List& output) {
  const Checks check{"gather", queue};
  Spans spans{check};
  const LengthArgument size = spans.also_reads("the input", input);
  spans.reads("the index span", indices);
  spans.writes("the output", output);
  if (indices.elements.count == 0) return;
  check.naming_the_call([&] {
    Mover{queue, input.elements, index, indices.elements, output.elements, spans.length(), size}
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
  if (indices.elements.count == 0) return;
  check.naming_the_call([&] {
    const Mover mover{queue,           input.elements, index, indices.elements,
                      output.elements, spans.length(), size};
    options.distinct ? mover.scatter_distinct() : mover.scatter();
  });
}

}  // namespace bifold::detail
