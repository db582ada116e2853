#pragma once

// For property tests: each round draws its sizes, offsets and options from its own number.

#include "harness.hpp"

namespace conformance {

/// Draw in separate statements or within braces, for the order of arguments is the compiler's.
class Generator {
 public:
  explicit Generator(u64 round) : engine_{round} {}

  u64 bits() { return engine_(); }
  u32 below(std::size_t count) { return static_cast<u32>(bits() % count); }
  bool toss() { return below(2) == 0; }
  std::size_t offset() { return one_of({0U, 1U, 3U, 31U, below(40)}); }

  /// Up to `most` and `max_size`, of any magnitude, and often beside a multiple of a power of two.
  std::size_t size(std::size_t most) {
    const std::size_t limit = std::min(most, max_size());
    const auto magnitudes = static_cast<std::size_t>(std::bit_width(limit));
    const std::size_t unit = std::size_t{1} << below(magnitudes);
    if (toss()) return std::min(limit, unit - 1 + below(unit));
    const std::size_t edge = unit * (1 + below(3));
    return std::min(limit, edge - 1 + below(3));
  }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }

  template <class T>
  std::optional<T> maybe(const T& value) {
    return toss() ? std::optional{value} : std::nullopt;
  }

  bf::Op op() { return one_of({bf::Op::sum, bf::Op::min, bf::Op::max}); }
  bf::Order order() { return one_of({bf::Order::ascending, bf::Order::descending}); }

  /// Any bits; or with ties, as only some of the bits vary.
  template <class Key>
  std::vector<Key> keys(std::size_t count) {
    const u64 varying = toss() ? ~u64{0} : random_run_of_bits();
    const u64 others = bits() & ~varying;
    std::vector<Key> drawn(count);
    for (Key& key : drawn)
      key = std::bit_cast<Key>(static_cast<BitsOf<Key>>((bits() & varying) | others));
    return drawn;
  }

  template <class Key>
  bf::SortOptions sort_options() {
    if (std::floating_point<Key> || toss()) return {order()};
    const auto end = static_cast<int>(below((8 * sizeof(Key)) + 1));
    return {order(), static_cast<int>(below(static_cast<std::size_t>(end) + 1)), end};
  }

 private:
  u64 random_run_of_bits() {
    const u64 run = (u64{2} << below(24)) - 1;
    return run << below(32);
  }

  std::mt19937_64 engine_;
};

/// Calls `check(queue, generator)` for each round.
template <class Check>
void in_random_rounds(const Check& check) {
  bf::Queue queue{device()};
  for (std::size_t round = 0; round < rounds(); ++round) {
    CAPTURE(round);
    Generator generator{round};
    check(queue, generator);
  }
}

}  // namespace conformance
