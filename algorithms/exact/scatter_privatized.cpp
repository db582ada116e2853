// The two routes of scatter_add that sum in local memory.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "algorithms/exact/cells.hpp"
#include "algorithms/exact/programs.hpp"
#include "algorithms/exact/scatter.hpp"
#include "algorithms/exact/tuning.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/scan/family.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

/// A group's copy of some cells, as window.kernel lays it out.
struct Window {
  std::size_t cells = 0;
  std::size_t planes = 0;

  [[nodiscard]] LocalArgument memory() const noexcept {
    return {1 + (2 * planes * cells) + divide_up(cells, 32), sizeof(std::uint32_t)};
  }
};

// A compiler may want some local memory for itself.
std::size_t usable_local_bytes(const Queue& queue) {
  const std::size_t most = family_for(queue) == Family::cpu ? exact_tuning::most_cpu_window_bytes
                                                            : exact_tuning::most_window_bytes;
  return std::min(most, queue.device().info().local_memory_bytes / 8 * 7);
}

// The widest that is worth having, or one with no planes if even the narrowest does not fit.
Window window_for(const Queue& queue, const Scatter& call, std::size_t cells,
                  const SumRange& range) {
  const std::size_t narrowest = call.words_per_term() + 1;
  const std::size_t wanted = exact_tuning::window_bytes / (cells * sizeof(std::uint64_t));
  for (Window window{cells, std::clamp<std::size_t>(wanted, narrowest, range.planes)};
       window.planes >= narrowest; --window.planes) {
    if (window.memory().count * sizeof(std::uint32_t) <= usable_local_bytes(queue)) return window;
  }
  return {cells, 0};
}

bool has_enough_terms(const Scatter& call) {
  return call.output.count != 0 &&
         call.terms.count >= exact_tuning::fewest_terms_per_private_cell * call.output.count;
}

std::size_t resident_windows(const Queue& queue) {
  return exact_tuning::privatized_resident * queue.device().info().compute_units;
}

std::size_t fewest_terms_for(const Window& window) {
  return std::max(exact_tuning::fewest_terms_per_group,
                  exact_tuning::fewest_terms_per_private_cell * window.cells);
}

/// The terms, sorted into bins of consecutive cells.
class Bins {
 public:
  Bins(Queue& queue, const Scatter& call, std::size_t bin_cells)
      : count_{static_cast<std::uint32_t>(divide_up(call.output.count, bin_cells))},
        bits_{static_cast<std::uint32_t>(std::countr_zero(bin_cells))},
        starts_{queue, count_ + 1, sizeof(std::uint32_t)},
        pairs_{queue, call.terms.count, std::size_t{2} * call.term.size} {
    const LocalArgument tables{1 + (2 * count_), sizeof(std::uint32_t)};
    PartitionVariant variant =
        PartitionVariant::of(queue, call.term, call.index,
                             usable_local_bytes(queue) - (tables.count * tables.element_size));
    const InternalProgram& program = fitted_program(queue, variant);
    const std::size_t tile = variant.group.threads * variant.items;
    const std::size_t tiles = divide_up(call.terms.count, tile);
    const std::size_t counting_groups =
        std::min(tiles, exact_tuning::counting_groups_per_compute_unit *
                            queue.device().info().compute_units);

    const Scratch cursors{queue, count_, sizeof(std::uint32_t)};
    fill(queue, cursors.region(), bytes_of(std::uint32_t{0}));
    run(queue, program.kernel("count_bins"), variant.group.times(counting_groups), call.indices,
        call.length, call.size, call.bad_index(), count_, bits_, cursors.region(),
        LocalArgument{count_, sizeof(std::uint32_t)});
    run(queue, program.kernel("place_bins"), variant.group.times(1), count_, cursors.region(),
        starts_.region());
    run(queue, program.kernel("partition"), variant.group.times(tiles), call.terms, call.indices,
        call.length, call.size, count_, bits_, cursors.region(), pairs_.region(),
        LocalArgument{tile, call.term.size}, tables);
  }

  void add_to(Queue& queue, const SumCells& cells, const Window& window) const {
    const std::size_t n = pairs_.region().count;
    const std::size_t piece = std::bit_ceil(
        std::max(fewest_terms_for(window),
                 n / (exact_tuning::pieces_per_resident_group * resident_windows(queue))));
    const KernelState& kernel =
        internal_program(queue, BinsVariant{pairs_.region().element_size / 2, is_cpu(queue)})
            .kernel("add_bins");
    run(queue, kernel,
        groups_of_up_to(exact_tuning::privatized_group_size, kernel, divide_up(n, piece) + count_),
        pairs_.region(), starts_.region(), count_, bits_, piece,
        FaultArgument{.message = {}, .possible = false}, memory_of(cells), shape_of(cells),
        static_cast<std::uint32_t>(window.planes), window.memory());
  }

 private:
  std::uint32_t count_;
  std::uint32_t bits_;
  Scratch starts_;
  Scratch pairs_;
};

}  // namespace

bool scatter_privatized(Queue& queue, const Scatter& call, const SumCells& cells) {
  if (!has_enough_terms(call)) return false;
  const Window window = window_for(queue, call, cells.count, cells.range);
  if (window.planes == 0) return false;

  const bool serial = family_for(queue) == Family::cpu;
  const PrivatizedScatterVariant variant{call.term.size, call.index, serial, is_cpu(queue)};
  const KernelState& kernel = internal_program(queue, variant).kernel("scatter_terms");
  const std::size_t groups =
      std::min(divide_up(call.terms.count, fewest_terms_for(window)), resident_windows(queue));
  run(queue, kernel,
      groups_of_up_to(serial ? 1 : exact_tuning::privatized_group_size, kernel, groups), call.terms,
      call.indices, call.length, call.size, call.bad_index(), memory_of(cells), shape_of(cells),
      static_cast<std::uint32_t>(window.planes), window.memory());
  return true;
}

bool scatter_partitioned(Queue& queue, const Scatter& call, const SumCells& cells,
                         std::size_t scratch_bytes) {
  const std::size_t n = call.terms.count;
  if (family_for(queue) == Family::cpu || !has_enough_terms(call) ||
      n < exact_tuning::fewest_partitioned_terms || n > std::numeric_limits<std::uint32_t>::max() ||
      n * 2 * call.term.size > std::min(scratch_bytes, queue.device().info().max_allocation_bytes))
    return false;

  // Smaller bins get wider windows, but more bins make the partition's stores shorter.
  Window window{std::max(exact_tuning::fewest_bin_cells,
                         std::bit_ceil(divide_up(cells.count, exact_tuning::preferred_bins)))};
  while ((window = window_for(queue, call, window.cells, cells.range)).planes == 0)
    window.cells /= 2;
  if (divide_up(cells.count, window.cells) > exact_tuning::most_bins) return false;
  Bins{queue, call, window.cells}.add_to(queue, cells, window);
  return true;
}

}  // namespace bifold::detail
