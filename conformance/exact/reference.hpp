#pragma once

// Exact sums by their definition, with none of the library's code or methods.

#include "harness/reference.hpp"

namespace conformance {

/// Keeps the positive and the negative terms in two wide integers. It rounds by searching all
/// numbers of the type for the two on either side of their difference.
template <std::floating_point T>
class ExactSum {
 public:
  void add(T term, u64 times = 1) {
    if (!std::isfinite(term)) {
      not_finite_ += term;
      return;
    }
    for (; times != 0; times &= times - 1) {
      add_to(std::signbit(term) ? negative_ : positive_, std::bit_cast<Bits>(std::abs(term)),
             std::countr_zero(times));
    }
  }

  /// Adds the nearest multiple of `unit`, and of two such the even one.
  void add_rounded(T term, f64 unit) {
    add(term);
    if (std::isfinite(term)) add(static_cast<T>(-std::remainder(static_cast<f64>(term), unit)));
  }

  [[nodiscard]] T rounded() const {
    if (std::isnan(not_finite_)) return Limits::quiet_NaN();
    if (std::isinf(not_finite_)) return not_finite_;
    return positive_ < negative_ ? -nearest(negative_, positive_) : nearest(positive_, negative_);
  }

 private:
  using Limits = std::numeric_limits<T>;
  using Bits = BitsOf<T>;

  /// Counts halves of the least denormal. The most significant limb comes first, so that arrays
  /// compare as their numbers do.
  using Wide = std::array<u64, sizeof(T) == 4 ? 6 : 35>;

  /// Adds the number with those bits, times 2^scale. Infinity stands for the next power of two.
  static void add_to(Wide& sum, Bits bits, int scale) {
    constexpr Bits leading = Bits{1} << (Limits::digits - 1);
    const auto exponent = static_cast<int>(bits / leading);
    const u64 significand = (bits % leading) + (exponent == 0 ? 0 : leading);
    const auto place = static_cast<std::size_t>(std::max(exponent, 1) + scale);
    u64 now = significand << (place % 64);
    u64 next = significand >> 1U >> (63 - (place % 64));
    for (std::size_t limb = sum.size() - 1 - (place / 64); now != 0 || next != 0; --limb) {
      sum.at(limb) += now;
      now = std::exchange(next, 0) + (sum[limb] < now ? 1 : 0);
    }
  }

  /// The number that is nearest to `more - less`.
  static T nearest(const Wide& more, const Wide& less) {
    constexpr auto infinity = std::bit_cast<Bits>(Limits::infinity());
    Bits below = 0;
    for (Bits step = std::bit_floor(infinity); step != 0; step /= 2) {
      if (below + step > infinity) continue;
      Wide trial = less;
      add_to(trial, below + step, 0);
      if (trial <= more) below += step;
    }
    if (below == infinity) return Limits::infinity();

    Wide halfway = less;
    add_to(halfway, below, -1);
    add_to(halfway, below + 1, -1);
    const bool up = more > halfway || (more == halfway && below % 2 == 1);
    return std::bit_cast<T>(static_cast<Bits>(below + (up ? 1 : 0)));
  }

  Wide positive_{};
  Wide negative_{};
  T not_finite_ = 0;
};

template <class T>
T sum_of(const std::vector<T>& values) {
  ExactSum<T> sum;
  for (const T value : values) sum.add(value);
  return sum.rounded();
}

/// Values, and the cell to which each is added.
template <class T>
struct Terms {
  std::vector<T> values;
  std::vector<u32> cells;

  [[nodiscard]] std::size_t size() const { return values.size(); }

  void add(std::size_t cell, T value, std::size_t times = 1) {
    values.insert(values.end(), times, value);
    cells.insert(cells.end(), times, static_cast<u32>(cell));
  }

  [[nodiscard]] Terms part(std::size_t begin, std::size_t end) const {
    return {part_of(values, begin, end), part_of(cells, begin, end)};
  }
};

/// Calls `visit` with each cell that occurs, and its places among `cells`.
template <class Visit>
void for_each_cell(const std::vector<u32>& cells, const Visit& visit) {
  const std::vector<u32> order = sorted_order(cells);
  for (auto first = order.begin(); first != order.end();) {
    const u32 cell = cells[*first];
    const auto last = std::find_if(first, order.end(), [&](u32 at) { return cells[at] != cell; });
    visit(cell, std::span{first, last});
    first = last;
  }
}

/// What `totals` holds once the terms are added to it, each rounded to `unit` if there is one.
template <class T>
std::vector<T> sums_of(const Terms<T>& terms, std::vector<T> totals,
                       std::optional<f64> unit = std::nullopt) {
  for_each_cell(terms.cells, [&](u32 cell, std::span<const u32> places) {
    ExactSum<T> sum;
    sum.add(totals.at(cell));
    for (const u32 place : places)
      unit ? sum.add_rounded(terms.values[place], *unit) : sum.add(terms.values[place]);
    totals[cell] = sum.rounded();
  });
  return totals;
}

/// As `check_result`, but the bits of a NaN count too.
template <class T>
void check_sums(const std::vector<T>& got, const std::vector<T>& wanted) {
  check_bits(got, wanted);
  digest(got);
}

/// The most bytes that `call` takes from the pool at one time.
template <class Call>
std::size_t scratch_of(const Call& call) {
  device().release_cached_memory();
  device().reset_peak_memory();
  const std::size_t before = device().memory_usage().used_bytes;
  call();
  return device().memory_usage().peak_used_bytes - before;
}

}  // namespace conformance
