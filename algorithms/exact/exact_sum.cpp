#include <bifold/exact_sum.hpp>

#include <algorithm>
#include <bit>

#include "algorithms/exact/cells.hpp"
#include "algorithms/exact/programs.hpp"
#include "algorithms/exact/tuning.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/scan/family.hpp"

namespace bifold::detail {

SumCells summed_cell(Queue& queue, const Type& term, const Region& values,
                     const LengthArgument& length) {
  constexpr std::size_t pack_bytes = 16;
  SumRange range = full_range(term);
  ++range.planes;  // for the carries out of a work-item's column
  SumCells cell = zeroed_cells(queue, 1, range);
  if (values.count == 0) return cell;

  const DeviceInfo& device = queue.device().info();
  const bool serial = family_for(queue) == Family::cpu;
  const bool has_many_packs = term.size == sizeof(double) && !is_cpu(queue);
  const ExactSumVariant variant{term.size, has_many_packs ? exact_tuning::double_packs_at_once
                                                          : exact_tuning::float_packs_at_once};
  const KernelState& kernel = internal_program(queue, variant).kernel("add_all");

  const std::size_t columns = std::min(exact_tuning::column_bytes, device.local_memory_bytes) /
                              (range.planes * sizeof(std::uint64_t));
  const std::size_t group_size =
      std::bit_floor(std::min({serial ? 1 : exact_tuning::sum_group_size, columns,
                               max_group_size(kernel), device.max_group_extent[0]}));
  const std::size_t rounds = values.bytes() / (group_size * variant.packs_at_once * pack_bytes);
  const std::size_t resident = term.size == sizeof(double) ? exact_tuning::double_sums_resident
                                                           : exact_tuning::float_sums_resident;
  const std::size_t groups = std::clamp<std::size_t>(rounds, 1, resident * device.compute_units);
  const std::size_t head = (pack_bytes - (values.offset % pack_bytes)) % pack_bytes / term.size;
  run(queue, kernel, whole_groups(groups, group_size), values, length,
      static_cast<std::uint32_t>(head), memory_of(cell), shape_of(cell),
      LocalArgument{group_size * range.planes, sizeof(std::uint64_t)});
  return cell;
}

void exact_sum(Queue& queue, const Type& term, const List& values, const Region& result) {
  const Checks check{"exact_sum", queue};
  check.supported(term);
  Spans spans{check};
  spans.reads("the input", values);
  spans.writes_one("the result", result);
  spans.run(queue, [&] {
    read_cells(queue, term, summed_cell(queue, term, values.elements, spans.length()), result);
  });
}

}  // namespace bifold::detail
