#include <bifold/histogram.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "algorithms/histogram/program.hpp"
#include "algorithms/histogram/tuning.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/arithmetic.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t most_values_per_group = std::size_t{1} << 31U;  // local counts have 32 bits
constexpr std::size_t pack_bytes = 16;

__extension__ using Wide = unsigned __int128;

/// A number of the bounds' type, in its first bytes.
using Constant = std::array<std::byte, sizeof(std::uint64_t)>;

Constant constant_of(const auto& number) {
  Constant constant{};
  std::ranges::copy(bytes_of(number), constant.begin());
  return constant;
}

/// How a value finds its bin. The rules and their two constants are explained in bins.kernel.
struct Binning {
  BinRule rule = BinRule::index;
  Type bound = type_of<std::uint64_t>;
  Constant low = {};
  Constant high = {};
  Constant first_constant = {};
  Constant second_constant = {};
};

Binning binning_for(const Checks& /*check*/, std::monostate /*range*/, std::size_t /*bins*/) {
  return {};
}

template <std::integral T>
void choose_rule(Binning& binning, const Binned<T>& range, std::uint64_t bins) {
  const auto width = static_cast<std::uint64_t>(range.high) - static_cast<std::uint64_t>(range.low);
  if (width % bins == 0 && std::has_single_bit(width / bins)) {
    binning.rule = BinRule::shift;
    binning.first_constant = constant_of(std::int64_t{std::countr_zero(width / bins)});
    return;
  }
  binning.rule = BinRule::division;
  binning.first_constant = constant_of(bins / width);
  binning.second_constant =
      constant_of(static_cast<std::uint64_t>((Wide{bins % width} << 64U) / width));
}

// In long double, whose range holds any width.
template <std::floating_point T>
void choose_rule(Binning& binning, const Binned<T>& range, std::uint64_t bins) {
  const long double low = range.low;
  const long double high = range.high;
  constexpr int widest = std::numeric_limits<T>::max_exponent - 2;
  const int exponent = std::clamp(std::ilogb(std::max(-low, high)), -widest, widest);
  const long double unit = std::ldexp(1.0L, -exponent);
  binning.rule = BinRule::floats;
  binning.first_constant = constant_of(static_cast<T>(unit));
  binning.second_constant =
      constant_of(static_cast<T>(static_cast<long double>(bins) / ((high - low) * unit)));
}

template <class T>
Binning binning_for(const Checks& check, const Binned<T>& range, std::size_t bins) {
  const auto checked = [&] {
    const auto low = static_cast<long double>(range.low);
    const auto high = static_cast<long double>(range.high);
    if (!(low < high)) check.refuse("the range is empty: `low` must be below `high`");
    if (!is_finite(high - low)) check.refuse("the range is infinite: give finite bounds");
    if (bins == 0) check.refuse("there are no bins: the count span is empty");
    Binning binning{
        .bound = type_of<T>, .low = constant_of(range.low), .high = constant_of(range.high)};
    choose_rule(binning, range, bins);
    return binning;
  };
  return std::floating_point<T> ? in_default_arithmetic(checked) : checked();
}

void count_values(Queue& queue, const Type& value, const Region& values,
                  const LengthArgument& length, const Region& counts, const Binning& binning) {
  const DeviceInfo& device = queue.device().info();
  const bool serial = device.kind == DeviceKind::cpu;
  const bool privatized =
      counts.count * sizeof(std::uint32_t) <=
      std::min(histogram_tuning::most_privatized_bytes, device.local_memory_bytes / 4 * 3);
  const HistogramVariant variant{.value = value,
                                 .bound = binning.bound,
                                 .rule = binning.rule,
                                 .count_bytes = counts.element_size,
                                 .privatized = privatized,
                                 .serial_groups = serial};
  const KernelState& kernel = internal_program(queue, variant).kernel("histogram");

  const std::size_t local_bins = privatized ? counts.count : 0;
  const std::size_t groups = std::max(
      std::min(
          divide_up(values.count, histogram_tuning::fewest_values_per_group + (2 * local_bins)),
          variant.shape().resident * device.compute_units),
      divide_up(values.count, most_values_per_group));
  const std::size_t head = (pack_bytes - (values.offset % pack_bytes)) % pack_bytes / value.size;
  const auto bound = [&](const Constant& each) {
    return std::span{each}.first(binning.bound.size);
  };
  fill(queue, counts, Bytes(counts.element_size));
  run(queue, kernel, groups_of_up_to(serial ? 1 : histogram_tuning::group_size, kernel, groups),
      values, counts, LocalArgument{local_bins, sizeof(std::uint32_t)}, length,
      static_cast<std::uint32_t>(head), static_cast<std::uint32_t>(counts.count),
      bound(binning.low), bound(binning.high), bound(binning.first_constant),
      bound(binning.second_constant),
      FaultArgument{"a value is not the index of a bin", length.call,
                    binning.rule == BinRule::index});
}

}  // namespace

void histogram(Queue& queue, const Type& value, const List& values, const Type& count,
               const Region& counts, const AnyBinned& range) {
  const Checks check{"histogram", queue};
  check.supported(value);
  Spans spans{check};
  spans.reads("the value span", values);
  spans.also_writes("the count span", {counts});
  check.fits_32_bits({"the count span", counts});
  check.can_hold("the count span", count, values.elements.count);
  const Binning binning =
      std::visit([&](const auto& each) { return binning_for(check, each, counts.count); }, range);
  spans.run(queue, [&] {
    if (values.elements.count == 0) return fill(queue, counts, Bytes(counts.element_size));
    count_values(queue, value, values.elements, spans.length(), counts, binning);
  });
}

}  // namespace bifold::detail
