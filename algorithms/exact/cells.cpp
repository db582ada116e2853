#include "algorithms/exact/cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "algorithms/exact/host_digits.hpp"
#include "algorithms/exact/programs.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/arithmetic.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t plane_bits = 32;
constexpr int last_plane_bits = 44;  // of a term, which leaves room for 2^19 of them

// For terms below 2^top.
unsigned planes_for(int top, int unit) {
  const auto rest = static_cast<std::size_t>(std::max(top - unit - last_plane_bits, 0));
  return 1 + static_cast<unsigned>(divide_up(rest, plane_bits));
}

template <std::floating_point T>
SumRange range_of(const AccumulatorOptions& options) {
  constexpr bool is_double = sizeof(T) == sizeof(double);
  constexpr double highest = std::numeric_limits<T>::max();
  const auto largest = static_cast<T>(std::min(options.largest.value_or(highest), highest));
  const int top = std::ilogb(std::max(largest, std::numeric_limits<T>::denorm_min())) + 1;
  const int finest = digits::bf_finest_unit(is_double);
  const int asked = options.resolution ? std::ilogb(*options.resolution) : finest;
  // Any coarser unit would round every term to 0 as well.
  const int unit = std::clamp(asked, finest, std::numeric_limits<T>::max_exponent + 1);
  return {std::bit_cast<typename FloatBits<T>::Bits>(largest), unit, planes_for(top, unit)};
}

void launch_on_cells(Queue& queue, const Type& term, std::string_view kernel, const SumCells& cells,
                     const auto&... arguments) {
  if (cells.count == 0) return;
  run(queue, internal_program(queue, CellsVariant{term.size}).kernel(kernel), cells.count,
      memory_of(cells), shape_of(cells), arguments...);
}

}  // namespace

SumRange full_range(const Type& term) {
  return term.size == sizeof(double) ? range_of<double>({}) : range_of<float>({});
}

SumRange range_for(const Checks& check, const Type& term, const AccumulatorOptions& options) {
  return in_default_arithmetic([&] {
    const auto check_positive = [&](std::string_view name, const std::optional<double>& value) {
      if (value && !(*value > 0 && is_finite(*value)))
        check.refuse("`", name, "` must be positive and finite; leave it out to set no bound");
    };
    check_positive("largest", options.largest);
    check_positive("resolution", options.resolution);
    if (options.largest && options.resolution && *options.resolution > *options.largest)
      check.refuse("`resolution` is above `largest`, so no term could count");
    return term.size == sizeof(double) ? range_of<double>(options) : range_of<float>(options);
  });
}

SumCells zeroed_cells(Queue& queue, std::size_t count, const SumRange& range) {
  const std::size_t bytes = count * cell_bytes(range);
  SumCells cells{SpanAccess::make<std::byte>(allocate(queue, bytes), 0, bytes), count, range};
  fill(queue, memory_of(cells), bytes_of(std::uint64_t{0}));
  return cells;
}

Region memory_of(const SumCells& cells) noexcept {
  const Region bytes = SpanAccess::region(cells.memory);
  return {bytes.allocation, bytes.offset, bytes.count / sizeof(std::uint64_t),
          sizeof(std::uint64_t)};
}

std::uint64_t shape_of(const SumCells& cells) noexcept {
  return cells.count | (std::uint64_t{cells.range.planes} << 40U) |
         (static_cast<std::uint64_t>(cells.range.unit) << 48U);
}

void read_cells(Queue& queue, const Type& term, const SumCells& cells, const Region& totals) {
  launch_on_cells(queue, term, "read_cells", cells, totals);
}

void add_to_totals(Queue& queue, const Type& term, const SumCells& cells, const Region& totals) {
  launch_on_cells(queue, term, "add_to_totals", cells, totals);
}

void clear_cells(Queue& queue, const Type& term, const SumCells& cells) {
  launch_on_cells(queue, term, "clear_cells", cells);
}

}  // namespace bifold::detail
