// Exact sums on the host, with the kernels' own integer arithmetic. Terms stay bits throughout, so
// neither the thread's floating-point mode nor the compiler's flags can change a result.

#include <bifold/host.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "algorithms/exact/host_digits.hpp"
#include "algorithms/host/elements.hpp"
#include "hal/runtime/host_memory.hpp"

namespace bifold::detail {
namespace {

/// One sum, in the carry-save words of digits.kernel.
template <class Bits>
class HostSum {
 public:
  /// Adds `terms[begin]` to `terms[end - 1]`.
  void add(const std::byte* terms, std::size_t begin, std::size_t end) noexcept {
    // A copy of the state can stay in registers, although the words are stored to.
    State state = state_;
    for (std::size_t i = begin; i < end; ++i) add_term(state, load_element<Bits>(terms, i));
    state_ = state;
  }

  [[nodiscard]] bool has_terms() const noexcept { return state_.room != terms_per_word; }

  /// Rounds the sum, and starts a new one.
  Bits take() noexcept {
    const State state = std::exchange(state_, {});
    digits::bf_Rounder rounder = digits::bf_start_rounding(state.first);
    for (unsigned plane = state.first; plane < state.end; ++plane)
      digits::bf_take_word(&rounder, std::exchange(words_[plane], 0));
    return static_cast<Bits>(state.kinds != 0
                                 ? digits::bf_nonfinite_bits(state.kinds, is_double)
                                 : digits::bf_finish_rounding(&rounder, unit(), is_double));
  }

 private:
  static constexpr bool is_double = sizeof(Bits) == sizeof(double);

  // The planes that terms reach, and one for their carries.
  static constexpr unsigned planes = is_double ? 67 : 10;

  // So many fit in a word whose carries have just been propagated.
  static constexpr std::uint16_t terms_per_word = is_double ? 2000 : 250;

  struct State {
    std::uint16_t first = planes;  // the planes in use
    std::uint16_t end = 0;
    std::uint16_t room = terms_per_word;
    std::uint16_t kinds = 0;  // of the terms that are not finite
  };

  static int unit() noexcept { return digits::bf_finest_unit(is_double); }

  void add_term(State& state, Bits term) noexcept {
    if (state.room == 0) [[unlikely]] {
      state.end = propagate_carries(state.first, state.end);
      state.room = terms_per_word;
    }
    --state.room;
    if (const unsigned kind = digits::bf_nonfinite_kind(term, is_double); kind != 0) [[unlikely]] {
      state.kinds |= static_cast<std::uint16_t>(kind);
      return;
    }
    if (digits::bf_magnitude(term) == 0) return;

    const digits::bf_Digits parts = digits::bf_digits_of(term, unit(), planes);
    words_[parts.plane] += parts.low;
    if constexpr (is_double) words_[parts.plane + 1] += parts.high;
    state.first = std::min(state.first, static_cast<std::uint16_t>(parts.plane));
    state.end = std::max(state.end, static_cast<std::uint16_t>(parts.plane + (is_double ? 2 : 1)));
  }

  // Leaves signed digits of 32 bits, and returns the new end of the planes in use.
  std::uint16_t propagate_carries(unsigned first, unsigned end) noexcept {
    for (unsigned plane = first; plane < end && plane + 1 < planes; ++plane) {
      const auto digit = static_cast<std::int32_t>(words_[plane]);
      const std::int64_t carry = (words_[plane] - digit) / (std::int64_t{1} << 32U);
      words_[plane] = digit;
      words_[plane + 1] += carry;
      if (carry != 0) end = std::max(end, plane + 2);
    }
    return static_cast<std::uint16_t>(end);
  }

  State state_;
  std::array<std::int64_t, planes> words_{};
};

template <class Bits>
Bytes sum_on_host(std::span<const std::byte> values) {
  HostSum<Bits> sum;
  sum.add(values.data(), 0, values.size() / sizeof(Bits));
  return copy_of_bytes(sum.take());
}

template <class Bits, class Index>
struct HostScatter {
  using Key = std::make_unsigned_t<Index>;

  std::span<const std::byte> values;
  std::span<const std::byte> indices;
  std::span<std::byte> output;
  std::size_t count = values.size() / sizeof(Bits);
  std::size_t cells = output.size() / sizeof(Bits);

  void check_indices(const Checks& check) const {
    for (std::size_t i = 0; i < count; ++i) {
      const auto index = load_element<Index>(indices.data(), i);
      if (std::cmp_less(index, 0) || std::cmp_greater_equal(index, cells)) {
        check.refuse("element ", i, " of the index span is ", index,
                     ", which is outside an output of size ", cells);
      }
    }
  }

  void finish(HostSum<Bits>& sum, std::size_t cell) const noexcept {
    sum.add(output.data(), cell, cell + 1);
    store_element(output.data(), cell, sum.take());
  }

  void through_cells() const {
    const auto memory = allocate_pageable(cells * sizeof(HostSum<Bits>));
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
    const std::span sums{reinterpret_cast<HostSum<Bits>*>(memory.get()), cells};
    std::ranges::uninitialized_value_construct(sums);
    for (std::size_t i = 0; i < count; ++i)
      sums[load_element<Key>(indices.data(), i)].add(values.data(), i, i + 1);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      if (sums[cell].has_terms()) finish(sums[cell], cell);
    }
  }

  void by_sorting() const {
    const auto keys = allocate_pageable(indices.size());
    const auto terms = allocate_pageable(values.size());
    std::ranges::copy(indices, keys.get());
    std::ranges::copy(values, terms.get());
    const auto key_bits = std::min<std::size_t>(std::bit_width(cells - 1), 8 * sizeof(Key));
    host_sort(type_of<Key>, {keys.get(), indices.size()},
              HostValues{{terms.get(), values.size()}, sizeof(Bits)},
              {.end_bit = static_cast<int>(key_bits)});

    HostSum<Bits> sum;
    for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
      const auto cell = load_element<Key>(keys.get(), begin);
      while (end < count && load_element<Key>(keys.get(), end) == cell) ++end;
      sum.add(terms.get(), begin, end);
      finish(sum, cell);
    }
  }

  void run(const Checks& check) const {
    constexpr std::size_t scratch_per_term = 48;
    constexpr std::size_t most_cell_bytes = std::size_t{4} << 20U;  // beyond the cache, a sort wins
    check_indices(check);
    if (count == 0) return;
    const bool cells_fit =
        cells * sizeof(HostSum<Bits>) <= std::min(scratch_per_term * count, most_cell_bytes);
    check.naming_the_call([&] { cells_fit ? through_cells() : by_sorting(); });
  }
};

template <class Bits>
void scatter_on_host(const Checks& check, std::span<const std::byte> values, const Type& index,
                     std::span<const std::byte> indices, std::span<std::byte> output) {
  const auto as = [&]<class Index>(Index /*tag*/) {
    HostScatter<Bits, Index>{values, indices, output}.run(check);
  };
  if (index.kind == Kind::signed_integer) {
    index.size == 8 ? as(std::int64_t{}) : as(std::int32_t{});
  } else {
    index.size == 8 ? as(std::uint64_t{}) : as(std::uint32_t{});
  }
}

}  // namespace

Bytes host_exact_sum(const Type& term, std::span<const std::byte> values) {
  return term.size == sizeof(double) ? sum_on_host<std::uint64_t>(values)
                                     : sum_on_host<std::uint32_t>(values);
}

void host_scatter_add(const Type& term, std::span<const std::byte> values, const Type& index,
                      std::span<const std::byte> indices, std::span<std::byte> output) {
  const Checks check{"scatter_add"};
  const Named named_values = named_on_host("the value span", values, term.size);
  const Named named_indices = named_on_host("the index span", indices, index.size);
  const Named named_output = named_on_host("the output", output, term.size);
  check.same_count(named_indices, named_values.name, named_values.region.count);
  check.disjoint(named_values, named_output);
  check.disjoint(named_indices, named_output);
  const auto scatter =
      term.size == sizeof(double) ? scatter_on_host<std::uint64_t> : scatter_on_host<std::uint32_t>;
  scatter(check, values, index, indices, output);
}

}  // namespace bifold::detail
