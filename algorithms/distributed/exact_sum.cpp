// An exact sum over ranks. Each sums its part into one cell on its device. MPI adds up the digits
// of those cells, and every rank rounds the same total on its host.

#include <bifold/detail/distributed.hpp>

#include <algorithm>
#include <vector>

#include "algorithms/distributed/collective.hpp"
#include "algorithms/exact/cells.hpp"
#include "algorithms/exact/host_digits.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {
namespace {

// What a rank sends: whether it has met either infinity, and then digits of at most 33 bits, so
// that no sum over ranks overflows.
constexpr std::size_t first_digit = 2;

/// Waits.
std::vector<std::uint64_t> digits_to_send(Queue& queue, const SumCells& cell) {
  const std::size_t planes = cell.range.planes;
  std::vector<std::int64_t> words(planes + 1);
  download(queue, memory_of(cell), std::as_writable_bytes(std::span{words}));
  const auto flags = static_cast<std::uint32_t>(words.back());
  const std::int64_t carries = words.back() >> 32U;
  words.back() = 0;
  words.push_back(carries);

  std::vector<std::uint64_t> sent{flags & BF_PLUS_INFINITY, flags & BF_MINUS_INFINITY};
  std::int64_t upper = 0;
  for (const std::int64_t word : words) {
    sent.push_back(static_cast<std::uint64_t>(static_cast<std::uint32_t>(word) + upper));
    upper = word >> 32U;
  }
  sent.push_back(static_cast<std::uint64_t>(upper));
  return sent;
}

Bytes rounded_total(const Type& term, std::span<const std::uint64_t> sums) {
  const bool is_double = term.size == sizeof(double);
  const unsigned kinds =
      (sums[0] != 0 ? BF_PLUS_INFINITY : 0) | (sums[1] != 0 ? BF_MINUS_INFINITY : 0);
  digits::bf_Rounder rounder = digits::bf_start_rounding(0);
  for (const std::uint64_t word : sums.subspan(first_digit))
    digits::bf_take_word(&rounder, static_cast<std::int64_t>(word));
  const std::uint64_t bits =
      kinds != 0 ? digits::bf_nonfinite_bits(kinds, is_double)
                 : digits::bf_finish_rounding(&rounder, full_range(term).unit, is_double);
  return is_double ? copy_of_bytes(bits) : copy_of_bytes(static_cast<std::uint32_t>(bits));
}

}  // namespace

void exact_sum_across(Queue& queue, Collective& collective, const Type& term, const List& values,
                      const ResultPlace& result) {
  constexpr std::string_view call = "mpi::exact_sum";
  const Region* const on_device = std::get_if<Region>(&result);
  const auto own_sum = [&] {
    const Checks check{call, queue};
    check.supported(term);
    Spans spans{check};
    spans.reads("the input", values);
    if (on_device != nullptr) spans.writes_one("the result", *on_device);
    return check.naming_the_call(
        [&] { return summed_cell(queue, term, values.elements, spans.length()); });
  };
  Call recorded{call, queue};
  const Checks name{call};
  if (collective.size() == 1 && on_device != nullptr) {
    const SumCells cell = own_sum();
    name.naming_the_call([&] { read_cells(queue, term, cell, *on_device); });
    return recorded.end({{"the result", *on_device}});
  }

  std::vector<std::uint64_t> sums;
  collective.attempt([&] { sums = digits_to_send(queue, own_sum()); });
  collective.agree(call, cat(term.size));
  collective.network().sum(sums);
  const Bytes total = rounded_total(term, sums);
  if (on_device != nullptr) attempt_as(name, collective, [&] { upload(queue, total, *on_device); });
  collective.agree(call);

  if (on_device != nullptr) return recorded.end({{"the result", *on_device}});
  std::ranges::copy(total, std::get<std::span<std::byte>>(result).begin());
  const FindScalars scalars = term.size == sizeof(double) ? scalars_of<double> : scalars_of<float>;
  recorded.end({{"the result", {nullptr, 0, 1, term.size, scalars}, total.data()}});
}

}  // namespace bifold::detail
