#include "algorithms/spatial/bvh/nearest/lowest_indices.hpp"

#include "algorithms/spatial/bvh/nearest/programs.hpp"

namespace bifold::detail {

Span<const u32> find_lowest_indices(Queue& queue, const Span<const u32>& order,
                                    const Span<const u32x2>& links) {
  using Words = Span<const u32>;
  constexpr std::size_t fan_out = nearest_tuning::lowest_fan_out;
  const InternalProgram& program = internal_program(queue, LowestIndicesVariant{});
  const auto make_level = program.kernel<Words, u32, Span<u32>>("make_level");
  const auto find_lowest =
      program.kernel<Words, Words, Span<const u32x2>, u32, Span<u32>>("find_lowest");

  const std::size_t n = order.size();
  const Span<u32> lowest = scratch_span<u32>(queue, n);
  const Span<u32> levels = scratch_span<u32>(queue, (n / (fan_out - 1)) + 1);
  Words below = order;
  for (std::size_t start = 0; below.size() >= fan_out; start += below.size()) {
    const Span<u32> level = levels.subspan(start, below.size() / fan_out);
    make_level(queue, level.size(), below, level.size(), level);
    below = level;
  }
  find_lowest(queue, n, order, levels, links, n, lowest);
  return lowest;
}

}  // namespace bifold::detail
