#pragma once

// A user's kernels that add to accumulators.

#include "terms.hpp"

namespace conformance {

/// `text`, in which `Real` and `Sums` are T and its accumulator.
template <class T>
bf::Program accumulating_program(std::string_view text,
                                 bf::Arithmetic arithmetic = bf::Arithmetic::strict) {
  std::string whole = "#include <bifold/accumulate.kernel>\n" + std::string{text};
  const auto replace = [&](std::string_view word, const std::string& by) {
    for (std::size_t at = whole.find(word); at != std::string::npos; at = whole.find(word, at))
      whole.replace(at, word.size(), by);
  };
  replace("Real", name_of<T>());
  replace("Sums", sizeof(T) == 4 ? "AccumulatorF32" : "AccumulatorF64");
  return bf::Program{device(), whole, {.arithmetic = arithmetic}};
}

inline constexpr std::string_view spreading_text = R"(
  KERNEL void spread(Sums sums, GLOBAL const Real* values, GLOBAL const i64* cells, u64 n,
                     u32 times) {
    const u64 i = global_id(0);
    if (i >= n) return;
    for (u32 time = 0; time < times; ++time) accumulate(sums, cells[i], values[i]);
  })";

template <class T>
auto spreading_kernel(bf::Arithmetic arithmetic) {
  return accumulating_program<T>(spreading_text, arithmetic)
      .template kernel<bf::Accumulator<T>, bf::Span<const T>, bf::Span<const i64>, u64, u32>(
          "spread");
}

/// Work-item i adds `values[i]` to `cells[i]`, that many times.
template <class T>
void spread(bf::Queue& queue, bf::Accumulator<T>& sums, const std::vector<T>& values,
            const std::vector<i64>& cells, u32 times = 1) {
  static const auto kernel = spreading_kernel<T>(bf::Arithmetic::strict);
  kernel(queue,
         bf::Range{values.size()}.in_groups_of(
             std::min<std::size_t>(64, device().info().max_group_size)),
         sums, bf::to_device(queue, values), bf::to_device(queue, cells), values.size(), times);
}

template <class T>
void spread(bf::Queue& queue, bf::Accumulator<T>& sums, const Terms<T>& terms) {
  spread(queue, sums, terms.values, converted<i64>(terms.cells));
}

/// As `spread`, but many work-items share the repeats, since on a GPU each atomic has a long
/// latency.
template <class T>
void spread_millions(bf::Queue& queue, bf::Accumulator<T>& sums, const std::vector<T>& values,
                     const std::vector<i64>& cells, u32 times) {
  constexpr u32 copies = 1024;
  const std::size_t all = copies * values.size();
  spread(queue, sums, tabulated(all, [&](std::size_t i) { return values[i % values.size()]; }),
         tabulated(all, [&](std::size_t i) { return cells[i % cells.size()]; }), times / copies);
  spread(queue, sums, values, cells, times % copies);
}

template <class T>
std::vector<T> totals_of(bf::Queue& queue, const bf::Accumulator<T>& sums) {
  Fenced<T> totals{queue, std::vector<T>(sums.size(), 77), 3};
  sums.read(queue, totals.span());
  return totals.read();
}

/// The totals of a new accumulator that has taken those terms.
template <class T>
std::vector<T> accumulated(bf::Queue& queue, const Terms<T>& terms, std::size_t cell_count,
                           const bf::AccumulatorOptions& options = {}) {
  bf::Accumulator<T> sums{queue, cell_count, options};
  spread(queue, sums, terms);
  return totals_of(queue, sums);
}

}  // namespace conformance
