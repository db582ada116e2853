#pragma once

// Terms that are hard to sum, and the ways in which they share cells.

#include "harness/generator.hpp"
#include "reference.hpp"

namespace conformance {

template <class T>
struct KnownSum {
  std::vector<T> terms;
  T total;
};

/// Short sums whose totals can be seen by eye, each with either sign.
template <class T>
std::vector<KnownSum<T>> known_sums() {
  using Limits = std::numeric_limits<T>;
  const T least = Limits::denorm_min();
  const T normal = Limits::min();
  const T most = Limits::max();
  const T infinity = Limits::infinity();
  const T nan = Limits::quiet_NaN();
  const T marked_nan = std::bit_cast<T>(std::bit_cast<BitsOf<T>>(infinity) + 5);
  const T vast = static_cast<T>(1e30);
  const T coarse = std::ldexp(T{1}, Limits::digits);  // from here on, only even numbers exist
  const T half_step = std::ldexp(T{1}, Limits::max_exponent - Limits::digits - 1);  // of `most`

  std::vector<KnownSum<T>> sums{// Cancellation.
                                {{vast, 1, -vast}, 1},
                                {{vast, least, -vast}, least},
                                {{most, least, -most}, least},
                                {{most, most, -most}, most},
                                {{1, -least, -1}, -least},
                                // Ties, and what breaks them.
                                {{coarse, 1}, coarse},
                                {{coarse, 3}, coarse + 4},
                                {{coarse, 1, T{0x1p-100}}, coarse + 2},
                                {{coarse, 1, least}, coarse + 2},
                                {{coarse, 3, -least}, coarse + 2},
                                {{coarse, T{-0.5}}, coarse},
                                {{coarse, T{-0.5}, -least}, coarse - 1},
                                {{1, -least}, 1},
                                // Denormals.
                                {{least, least, least}, 3 * least},
                                {{normal, -least}, normal - least},
                                {{normal - least, least}, normal},
                                {{2 * normal, least}, 2 * normal},
                                {{2 * normal, 3 * least}, (2 * normal) + (4 * least)},
                                // Overflow.
                                {{most, most}, infinity},
                                {{most, half_step}, infinity},
                                {{most, half_step, -least}, most},
                                // Zeros.
                                {{0}, 0},
                                {{0, 0}, 0},
                                {{1, -1}, 0},
                                {{least, -least, 0}, 0},
                                // What is not finite.
                                {{infinity, 1}, infinity},
                                {{infinity, infinity}, infinity},
                                {{infinity, -most, -most}, infinity},
                                {{infinity, -infinity}, nan},
                                {{nan}, nan},
                                {{marked_nan, 1}, nan},
                                {{marked_nan, infinity}, nan}};

  for (KnownSum<T> sum : std::vector{sums}) {
    for (T& term : sum.terms) term = -term;
    if (sum.total != 0 && !std::isnan(sum.total)) sum.total = -sum.total;
    sums.push_back(sum);
  }
  return sums;
}

/// Each of the known sums in each order of its terms.
template <class T>
std::vector<KnownSum<T>> known_sums_in_every_order() {
  std::vector<KnownSum<T>> sums;
  for (const KnownSum<T>& sum : known_sums<T>()) {
    std::vector<u32> order = indices(sum.terms.size());
    for (bool more = true; more; more = std::ranges::next_permutation(order).found)
      sums.push_back({gathered(sum.terms, order), sum.total});
  }
  return sums;
}

/// Sum i goes to cell i.
template <class T>
Terms<T> in_own_cells(const std::vector<KnownSum<T>>& sums) {
  Terms<T> terms;
  for (std::size_t cell = 0; cell < sums.size(); ++cell) {
    for (const T term : sums[cell].terms) terms.add(cell, term);
  }
  return terms;
}

template <class T>
std::vector<T> totals_of(const std::vector<KnownSum<T>>& sums) {
  return tabulated(sums.size(), [&](std::size_t i) { return sums[i].total; });
}

/// The greatest number below 2^exponent.
template <class T>
T just_below(int exponent) {
  return std::nextafter(std::ldexp(T{1}, exponent), T{0});
}

/// A sum for each exponent, whose total is the lowest bit of a term with all bits set.
template <class T>
std::vector<KnownSum<T>> sums_at_every_exponent() {
  using Limits = std::numeric_limits<T>;
  std::vector<KnownSum<T>> sums;
  for (int e = Limits::min_exponent - Limits::digits + 1; e < Limits::max_exponent; ++e) {
    const T sign = e % 3 == 0 ? -1 : 1;
    const T power = sign * std::ldexp(T{1}, e);
    const T full = sign * just_below<T>(e);
    sums.push_back({{power, -full}, power - full});
  }
  return sums;
}

inline std::vector<u32> random_order(Generator& generator, std::size_t count) {
  std::vector<u32> order = indices(count);
  for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[generator.below(i)]);
  return order;
}

template <class T>
Terms<T> shuffled(Generator& generator, const Terms<T>& terms) {
  const std::vector<u32> order = random_order(generator, terms.size());
  return {gathered(terms.values, order), gathered(terms.cells, order)};
}

enum class Mix {
  ordinary,    ///< Both signs, over a few decades.
  any_finite,  ///< Every exponent is as likely.
  one_band,    ///< A few neighbouring exponents, anywhere in the range.
  cancelling,  ///< Terms of any size that cancel in threes, and a few far smaller ones.
  one_sign,    ///< The same full term again and again, so that words overflow.
  spoiled      ///< Ordinary, but with zeros, and now and then an infinity or a NaN.
};

inline constexpr std::array mixes{Mix::ordinary,   Mix::any_finite, Mix::one_band,
                                  Mix::cancelling, Mix::one_sign,   Mix::spoiled};

/// A random sign and fraction, with one of `count` biased exponents from `first` on.
template <class T>
T random_term(Generator& generator, u32 first, u32 count) {
  using Bits = BitsOf<T>;
  constexpr auto exponent_bits = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
  const Bits exponent = first + generator.below(count);
  return std::bit_cast<T>((static_cast<Bits>(generator.bits()) & ~exponent_bits) |
                          (exponent << (std::numeric_limits<T>::digits - 1)));
}

/// The terms of one sum.
template <class T>
std::vector<T> random_terms(Generator& generator, Mix mix, std::size_t count) {
  using Limits = std::numeric_limits<T>;
  constexpr u32 exponents = (2 * Limits::max_exponent) - 1;
  const u32 band = generator.below(exponents - 7);
  const T full =
      just_below<T>(static_cast<int>(generator.below(32))) * generator.one_of<T>({1, -1});
  const auto draw = [&](std::size_t) {
    if (mix == Mix::any_finite) return random_term<T>(generator, 0, exponents);
    if (mix == Mix::one_band || mix == Mix::cancelling) return random_term<T>(generator, band, 8);
    if (mix == Mix::one_sign) return full;
    if (mix == Mix::spoiled && generator.below(count + 2) == 0)
      return generator.one_of({Limits::infinity(), -Limits::infinity(), -Limits::quiet_NaN()});
    if (mix == Mix::spoiled && generator.toss()) return generator.one_of({T{0}, -T{0}});
    return random_term<T>(generator, Limits::max_exponent - 10, 20);
  };
  std::vector<T> terms = tabulated(count, draw);
  if (mix != Mix::cancelling) return terms;

  // A term is taken back in two parts, so that an error which depends on its size does not cancel.
  for (std::size_t i = 0; i + 3 < count; i += 3) {
    const T term = random_term<T>(generator, 0, exponents);
    const T upper = std::bit_cast<T>(std::bit_cast<BitsOf<T>>(term) >> 12U << 12U);
    terms[i] = term;
    terms[i + 1] = -upper;
    terms[i + 2] = upper - term;
  }
  return gathered(terms, random_order(generator, count));
}

/// A term for each of `cells`. Those of one cell are of that mix.
template <class T>
Terms<T> random_terms(Generator& generator, Mix mix, const std::vector<u32>& cells) {
  Terms<T> terms{std::vector<T>(cells.size()), cells};
  for_each_cell(cells, [&](u32 /*cell*/, std::span<const u32> places) {
    const std::vector<T> values = random_terms<T>(generator, mix, places.size());
    for (std::size_t i = 0; i < places.size(); ++i) terms.values[places[i]] = values[i];
  });
  return terms;
}

enum class Sharing {
  scattered,    ///< Each term picks any cell.
  in_runs,      ///< Neighbours share a cell, up to a few warps of them.
  interleaved,  ///< A few cells take turns.
  crowded       ///< Half of the terms go to the last cell.
};

inline constexpr std::array sharings{Sharing::scattered, Sharing::in_runs, Sharing::interleaved,
                                     Sharing::crowded};

/// The cells of `count` terms.
inline std::vector<u32> random_cells(Generator& generator, Sharing sharing, std::size_t count,
                                     std::size_t cell_count) {
  std::vector<u32> cells;
  while (cells.size() < count) {
    const u32 cell = generator.below(cell_count);
    if (sharing == Sharing::in_runs) {
      cells.insert(cells.end(), 1 + generator.below(generator.one_of({4U, 40U, 140U})), cell);
    } else if (sharing == Sharing::interleaved) {
      const u32 turns = 2 + generator.below(7);
      for (u32 i = 0; i < 50; ++i)
        cells.push_back(static_cast<u32>((cell + (i % turns)) % cell_count));
    } else {
      const bool is_last = sharing == Sharing::crowded && generator.toss();
      cells.push_back(is_last ? static_cast<u32>(cell_count - 1) : cell);
    }
  }
  cells.resize(count);
  return cells;
}

/// Cells 0 to 63 each get `times` equal terms, with all bits set: for either sign, at each of the
/// 32 places in a word. The next 64 get the same, and then lose all but the last bit of one term.
template <class T>
Terms<T> terms_that_carry(std::size_t times) {
  Terms<T> terms;
  for (std::size_t cell = 0; cell < 128; ++cell) {
    const T term = just_below<T>(static_cast<int>(cell % 32)) * (cell % 64 < 32 ? T{1} : T{-1});
    terms.add(cell, term, times);
    if (cell < 64) continue;
    terms.add(cell, -term / 2, 2 * (times - 1));
    terms.add(cell, -std::nextafter(term, T{0}));
  }
  return terms;
}

}  // namespace conformance
