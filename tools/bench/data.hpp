#pragma once

// Random inputs that the host can work out again, and the checks of results against them.

#include <bifold/bifold.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <utility>
#include <vector>

namespace bench {

namespace bf = bifold;

/// data.kernel, for that element type.
bf::Program data_program(const bf::Device& device, bool floating, std::size_t size);

template <class T>
bf::Program data_program(const bf::Queue& queue) {
  return data_program(queue.device(), std::floating_point<T>, sizeof(T));
}

/// SplitMix64's finaliser.
constexpr std::uint64_t mixed(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
  return x ^ (x >> 31U);
}

/// Fresh for each case: integers with all bits random, or floats uniform in [-1, 1].
template <class T>
class RandomData {
 public:
  RandomData(bf::Queue& queue, bf::Span<T> storage) : on_device_{std::move(storage)} {
    const std::size_t count = on_device_.size();
    data_program<T>(queue).template kernel<bf::Span<T>, std::uint64_t, std::uint64_t>("randomize")(
        queue, count, on_device_, count, seed_);
  }

  [[nodiscard]] bf::Span<const T> span() const { return on_device_; }

  [[nodiscard]] T operator[](std::size_t index) const {
    const std::uint64_t bits = mixed(seed_ + (index * 0x9e3779b97f4a7c15));
    if constexpr (std::floating_point<T>)
      return static_cast<T>(static_cast<std::int64_t>(bits)) * T{0x1p-63};
    return static_cast<T>(bits);
  }

 private:
  std::uint64_t seed_ = mixed(std::random_device{}());
  bf::Span<T> on_device_;
};

/// Reads a span in order, a piece at a time.
template <class T>
class Reader {
 public:
  Reader(bf::Queue& queue, bf::Span<const T> span) : queue_{&queue}, rest_{std::move(span)} {}

  T next() {
    if (used_ == piece_.size()) {
      piece_.resize(std::min(rest_.size(), std::size_t{1} << 22U));
      bf::download(*queue_, rest_.subspan(0, piece_.size()), piece_);
      rest_ = rest_.subspan(piece_.size());
      used_ = 0;
    }
    return piece_[used_++];
  }

 private:
  bf::Queue* queue_;
  bf::Span<const T> rest_;
  std::vector<T> piece_;
  std::size_t used_ = 0;
};

/// The running sum in the documented order: aligned blocks, each a balanced tree, from the left.
template <class T>
class RunningSum {
 public:
  T add(T value) {
    for (int level = std::countr_zero(++count_); level > 0; --level)
      value = open_.at(--depth_).block + value;
    const T prefix = depth_ == 0 ? value : open_.at(depth_ - 1).prefix + value;
    open_.at(depth_++) = {value, prefix};
    return prefix;
  }

 private:
  struct Open {
    T block;
    T prefix;
  };

  std::array<Open, 64> open_{};
  std::size_t depth_ = 0;
  std::uint64_t count_ = 0;
};

template <class T>
bool is_scan_of(bf::Queue& queue, const RandomData<T>& input, const bf::Span<const T>& output) {
  Reader<T> reader{queue, output};
  RunningSum<T> sum;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (reader.next() != sum.add(input[i])) return false;
  }
  return true;
}

template <class T>
T sum_of(const RandomData<T>& input) {
  RunningSum<T> sum;
  T total{};
  for (std::size_t i = 0, count = input.span().size(); i < count; ++i) total = sum.add(input[i]);
  return total;
}

}  // namespace bench
