// scatter_add has three routes, which give the same bits. Each has a kernel file that explains it.

#include <bifold/exact_sum.hpp>

#include <algorithm>
#include <bit>
#include <limits>

#include "algorithms/exact/cells.hpp"
#include "algorithms/exact/programs.hpp"
#include "algorithms/exact/tuning.hpp"
#include "algorithms/sort/dispatch.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t scratch_per_term = 47;  // 48 are promised, and the pool rounds up

struct Scatter {
  Type term;
  Type index;
  Region terms;
  Region indices;
  Region output;
  LengthArgument length;
  LengthArgument size;  ///< Of the output.

  [[nodiscard]] std::size_t words_per_term() const noexcept { return term.size / sizeof(float); }
};

bool is_cpu(const Queue& queue) { return queue.device().info().kind == DeviceKind::cpu; }

// For the kernels that read the caller's terms and indices, whose first parameters are the same.
void launch_on_terms(Queue& queue, const KernelState& kernel, const Range& range,
                     const Scatter& call, const auto&... arguments) {
  run(queue, kernel, range, call.terms, call.indices, call.length, call.size,
      FaultArgument{"an index is outside the output", call.length.call}, arguments...);
}

// The local memory of scatter_privatized.kernel.
LocalArgument window_memory(std::size_t cells, std::size_t planes) {
  return {1 + (2 * planes * cells) + divide_up(cells, 32), sizeof(std::uint32_t)};
}

// The planes that a group should keep in local memory, or 0 if that would not pay.
std::size_t window_planes(const Queue& queue, const Scatter& call, const SumCells& cells) {
  if (cells.count == 0 ||
      call.terms.count < exact_tuning::fewest_terms_per_private_cell * cells.count)
    return 0;
  const std::size_t fitting = exact_tuning::window_bytes / (cells.count * sizeof(std::uint64_t));
  const std::size_t planes =
      std::clamp<std::size_t>(fitting, call.words_per_term() + 1, cells.range.planes);
  const std::size_t room =
      std::min(exact_tuning::most_window_bytes, queue.device().info().local_memory_bytes / 8 * 7);
  return window_memory(cells.count, planes).count * sizeof(std::uint32_t) <= room ? planes : 0;
}

void scatter_privatized(Queue& queue, const Scatter& call, const SumCells& cells,
                        std::size_t planes) {
  const PrivatizedScatterVariant variant{call.term.size, call.index, is_cpu(queue)};
  const KernelState& kernel = internal_program(queue, variant).kernel("scatter_terms");
  const std::size_t fewest_terms =
      std::max(exact_tuning::fewest_terms_per_group,
               exact_tuning::fewest_terms_per_private_cell * cells.count);
  const std::size_t groups =
      std::min(divide_up(call.terms.count, fewest_terms),
               exact_tuning::privatized_resident * queue.device().info().compute_units);
  const std::size_t group_size = variant.serial_groups ? 1 : exact_tuning::privatized_group_size;
  launch_on_terms(queue, kernel, groups_of_up_to(group_size, kernel, groups), call,
                  memory_of(cells), shape_of(cells), static_cast<std::uint32_t>(planes),
                  window_memory(cells.count, planes));
}

void scatter_directly(Queue& queue, const Scatter& call, const SumCells& cells) {
  const DirectScatterVariant variant{call.term.size, call.index,
                                     is_cpu(queue) ? 1 : exact_tuning::direct_items};
  launch_on_terms(queue, internal_program(queue, variant).kernel("scatter_terms"),
                  divide_up(call.terms.count, variant.items), call, memory_of(cells),
                  shape_of(cells));
}

void scatter_through_cells(Queue& queue, const Scatter& call) {
  const SumCells cells = zeroed_cells(queue, call.output.count, full_range(call.term));
  const std::size_t planes = window_planes(queue, call, cells);
  planes != 0 ? scatter_privatized(queue, call, cells, planes)
              : scatter_directly(queue, call, cells);
  add_to_totals(queue, call.term, cells, call.output);
}

void scatter_by_sorting(Queue& queue, const Scatter& call) {
  const std::size_t n = call.terms.count;
  const auto key_bits = static_cast<unsigned>(std::bit_width(call.output.count - 1));
  const Type key = key_bits <= 32 ? type_of<std::uint32_t> : type_of<std::uint64_t>;
  const SortedScatterVariant variant{call.term.size, call.index, key, exact_tuning::sorted_items};
  const InternalProgram& program = internal_program(queue, variant);
  const Scratch keys{queue, n, key.size};
  const Scratch terms{queue, n, call.term.size};
  const SumCells slots = zeroed_cells(queue, n / exact_tuning::short_run, full_range(call.term));

  launch_on_terms(queue, program.kernel("copy_pairs"), divide_up(n, variant.items), call,
                  keys.region(), terms.region());
  dispatch_sort(queue, {key, keys.region(), terms.region(), call.length, false, 0, key_bits});

  const KernelState& add_runs = program.kernel("add_runs");
  const std::size_t group_size = groups_of_up_to(exact_tuning::group_size, add_runs, 1).items()[0];
  const std::size_t tile = group_size * variant.items;
  run(queue, add_runs, whole_groups(divide_up(n, tile), group_size), keys.region(), terms.region(),
      call.length, call.size, memory_of(slots), shape_of(slots), call.output,
      LocalArgument{tile, sizeof(std::uint32_t)});
  run(queue, program.kernel("finish_long_runs"), slots.count, keys.region(), memory_of(slots),
      shape_of(slots), call.output);
}

bool suits_cells(const Queue& queue, const Scatter& call) {
  constexpr std::size_t free_scratch = std::size_t{1} << 19U;
  const std::size_t cells = call.output.count;
  const std::size_t bytes = cells * cell_bytes(full_range(call.term));
  return cells * call.words_per_term() <= exact_tuning::most_direct_words &&
         bytes <= free_scratch + (scratch_per_term * call.terms.count) &&
         bytes <= queue.device().info().max_allocation_bytes;
}

}  // namespace

void scatter_add(Queue& queue, const Type& term, const List& values, const Type& index,
                 const List& indices, const List& output) {
  const Checks check{"scatter_add", queue};
  check.supported(term);
  Spans spans{check};
  spans.reads("the value span", values);
  spans.reads("the index span", indices);
  const LengthArgument size = spans.also_writes("the output", output);
  const Scatter call{term,           index, values.elements, indices.elements, output.elements,
                     spans.length(), size};
  spans.run(queue, [&] {
    if (call.terms.count == 0) return;
    suits_cells(queue, call) ? scatter_through_cells(queue, call) : scatter_by_sorting(queue, call);
  });
}

}  // namespace bifold::detail
