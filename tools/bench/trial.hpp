#pragma once

// What the cases of the algorithms beyond scan, reduce and sort have in common.

#include <algorithm>
#include <numeric>
#include <random>

#include "data.hpp"
#include "peers/algorithm_peers.hpp"
#include "workload.hpp"

namespace bench {

using peers::c64;
using peers::u32;
using peers::u64;
using peers::u8;
using Rows = std::vector<Row>;
using Ours = std::function<void(bf::Queue&)>;

/// `make` gives each value from random bits.
template <class Make>
auto drawn(std::size_t count, const Make& make) {
  const u64 seed = mixed(std::random_device{}());
  std::vector<decltype(make(seed))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = make(mixed(seed + i));
  return values;
}

template <class T>
std::vector<T> random_bits(std::size_t count) {
  return drawn(count, [](u64 bits) { return static_cast<T>(bits); });
}

/// 0 or 1, whose sums are exact in any order, so that the peers' can be checked too.
template <class T>
std::vector<T> zeros_and_ones(std::size_t count) {
  return drawn(count, [](u64 bits) { return static_cast<T>(bits & 1U); });
}

inline std::vector<u32> numbers_below(std::size_t count) {
  std::vector<u32> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

inline bool has_top_bit(u32 word) { return word >> 31U != 0; }

/// One case's arrays on the device, and what its outputs must hold.
class Trial {
 public:
  Trial(bf::Queue& queue, const Case& self) : queue_{&queue}, self_{&self} {}

  template <class T>
  bf::Span<const T> input(const std::vector<T>& values) {
    const bf::Span<T> span = span_for<T>(*queue_, *self_, values.size());
    bf::upload(*queue_, values, span);
    return span;
  }

  /// Of at least that capacity.
  template <class T>
  bf::Span<T> output(std::vector<T> wanted, std::size_t capacity = 0) {
    const bf::Span<T> span = span_for<T>(*queue_, *self_, std::max(capacity, wanted.size()));
    resets_.emplace_back([queue = queue_, span] { bf::fill(*queue, span, T{}); });
    checks_.emplace_back([queue = queue_, span, wanted = std::move(wanted)] {
      return bf::to_host(*queue, span.subspan(0, wanted.size())) == wanted;
    });
    return span;
  }

  bf::Span<u32> count(std::size_t wanted) { return output(std::vector{static_cast<u32>(wanted)}); }

  [[nodiscard]] Workload workload(Ours ours, Peers peers, std::size_t scratch_bytes) const {
    const bf::Span<u32> words = bf::Buffer<u32>{*queue_, 2 * self_->n};
    return {
        .ours = std::move(ours),
        .peers = std::move(peers),
        .reset =
            [this] {
              for (const Call& each : resets_) each();
            },
        .is_right =
            [this](bool) {
              return std::ranges::all_of(checks_, [](const auto& each) { return each(); });
            },
        .copy = [this,
                 words] { bf::copy(*queue_, words.subspan(0, self_->n), words.subspan(self_->n)); },
        .scratch_allowed = scratch_bytes};
  }

  /// `scratch` is in bytes for each element.
  Rows run(Ours ours, Peers peers, double scratch = 0.04) const {
    const auto bytes = static_cast<std::size_t>(scratch * static_cast<double>(self_->n));
    return measure(*queue_, *self_, workload(std::move(ours), std::move(peers), bytes));
  }

 private:
  bf::Queue* queue_;
  const Case* self_;
  std::vector<Call> resets_;
  std::vector<std::function<bool()>> checks_;
};

template <class Choice>
Case with(std::string name, Rows (*run)(bf::Queue&, const Case&, Choice),
          std::type_identity_t<Choice> choice) {
  return {std::move(name), 0,
          [=](bf::Queue& queue, const Case& self) { return run(queue, self, choice); }};
}

}  // namespace bench
