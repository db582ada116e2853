#pragma once

// A case that needs something of the device says so in its name, and run.cpp skips it elsewhere:
// f64, [large], [huge], [slow], [subgroups], [atomics64], [strict], [two devices], [own scratch],
// [local size], [unchecked], [small allocations], [data].

#include <bifold/bifold.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "digest.hpp"

// clang-format off
using i8 = std::int8_t;   using i16 = std::int16_t;  using i32 = std::int32_t;  using i64 = std::int64_t;
using u8 = std::uint8_t;  using u16 = std::uint16_t; using u32 = std::uint32_t; using u64 = std::uint64_t;
using f32 = float;        using f64 = double;
// clang-format on

TYPE_TO_STRING(i8);
TYPE_TO_STRING(u8);
TYPE_TO_STRING(i16);
TYPE_TO_STRING(u16);
TYPE_TO_STRING(i32);
TYPE_TO_STRING(u32);
TYPE_TO_STRING(i64);
TYPE_TO_STRING(u64);
TYPE_TO_STRING(f32);
TYPE_TO_STRING(f64);

namespace conformance {

namespace bf = bifold;

/// Each program defines it.
const bf::Device& device();

/// No case outside [large], [huge] and [slow] uses more elements than this.
std::size_t& max_size();

/// How many inputs each [random] case draws.
std::size_t& rounds();

/// Those of `wanted` that `max_size` allows.
std::vector<std::size_t> sizes(std::initializer_list<std::size_t> wanted);

/// Sizes on both sides of every tile and tree boundary of every scan.
std::vector<std::size_t> scan_sizes();

/// Keeps the queue busy for some tens of milliseconds.
void keep_busy(bf::Queue& queue);

/// Caps the pool at `extra` bytes beyond what is in use, for a scope.
class Squeeze {
 public:
  explicit Squeeze(std::size_t extra) {
    device().release_cached_memory();
    device().set_memory_limit(device().memory_usage().used_bytes + extra);
  }
  Squeeze(const Squeeze&) = delete;
  Squeeze& operator=(const Squeeze&) = delete;
  ~Squeeze() { device().set_memory_limit(std::nullopt); }
};

/// Runs the kernel `set` on one element at an offset, and returns that element.
i32 result_of(const bf::Program& program);

/// By the compiler or from the cache.
inline std::size_t programs_built() {
  return device().build_counts().compiled + device().build_counts().loaded;
}

/// The message of the `E` that `call` throws. The case fails if it throws none.
template <class E, class Call>
std::string message_of(const Call& call) {
  try {
    call();
  } catch (const E& error) {
    return error.what();
  }
  FAIL("the call did not throw");
  return {};
}

/// The dialect's name for a number type.
template <class T>
std::string name_of() {
  if (std::floating_point<T>) return "f" + std::to_string(8 * sizeof(T));
  return (std::is_signed_v<T> ? "i" : "u") + std::to_string(8 * sizeof(T));
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Checks that the call throws an `E` whose message contains `part`.
#define CHECK_REFUSED(E, part, ...)                                                     \
  do {                                                                                  \
    const std::string message = message_of<E>([&] { static_cast<void>(__VA_ARGS__); }); \
    CHECK_MESSAGE(contains(message, part), message);                                    \
  } while (false)

/// Checks that the call returns, and that the queue's next wait throws a fault with that text and
/// index.
#define CHECK_FAULT(queue, text, at, ...)                                             \
  do {                                                                                \
    __VA_ARGS__;                                                                      \
    CHECK_REFUSED(bf::KernelFault,                                                    \
                  std::string{text} + " (first at index " + std::to_string(at) + ")", \
                  (queue).finish());                                                  \
  } while (false)

/// Random bits, and for floats finite values of both signs and mixed magnitude. It avoids the
/// standard distributions, whose results differ between libraries.
template <class T>
std::vector<T> random_values(std::size_t count, u64 seed = 1) {
  std::mt19937_64 engine{seed};
  std::vector<T> values(count);
  if constexpr (std::floating_point<T>) {
    for (T& value : values) {
      const u64 bits = engine();
      value =
          static_cast<T>(static_cast<i64>(bits)) / T{0x1p63} * static_cast<T>(1U << (bits % 24));
    }
  } else {
    const std::span bytes = std::as_writable_bytes(std::span{values});
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(u64)) {
      const u64 bits = engine();
      std::memcpy(&bytes[at], &bits, std::min(sizeof bits, bytes.size() - at));
    }
  }
  return values;
}

template <class Key>
using BitsOf = std::conditional_t<sizeof(Key) <= 2, std::conditional_t<sizeof(Key) == 1, u8, u16>,
                                  std::conditional_t<sizeof(Key) == 4, u32, u64>>;

/// Any bits at all: for floats that includes NaNs and denormals.
template <class Key>
std::vector<Key> random_keys(std::size_t count, u64 seed = 1) {
  std::vector<Key> keys(count);
  std::ranges::transform(random_values<BitsOf<Key>>(count, seed), keys.begin(),
                         [](BitsOf<Key> bits) { return std::bit_cast<Key>(bits); });
  return keys;
}

/// Fails, naming the first difference, unless the bytes are the same.
void check_bytes(std::span<const std::byte> got, std::span<const std::byte> wanted,
                 std::size_t element_size);

template <class T>
void check_bits(const std::vector<T>& got, const std::vector<T>& wanted) {
  check_bytes(std::as_bytes(std::span{got}), std::as_bytes(std::span{wanted}), sizeof(T));
}

/// Compares bit for bit, NaN payloads aside, and adds the result to the digest.
template <class T>
void check_result(const std::vector<T>& got, const std::vector<T>& wanted) {
  check_bits(canonical(got), canonical(wanted));
  digest(got);
}

/// Values on the device at an offset, with known elements on either side.
template <class T>
class Fenced {
 public:
  Fenced(bf::Queue& queue, const std::vector<T>& values, std::size_t offset = 0)
      : queue_{&queue}, offset_{offset}, fence_{random_values<T>(offset + trailing, 99)} {
    std::vector<T> all = fence_;
    all.insert(all.begin() + static_cast<std::ptrdiff_t>(offset), values.begin(), values.end());
    buffer_ = bf::to_device(queue, all);
  }

  /// A span of a span, as users make them.
  [[nodiscard]] bf::Span<T> span() {
    return buffer_.subspan(offset_ / 2)
        .subspan(offset_ - (offset_ / 2), buffer_.size() - fence_.size());
  }

  /// The values, once the fence has been checked.
  [[nodiscard]] std::vector<T> read() {
    std::vector<T> all = bf::to_host(*queue_, buffer_);
    const auto first = all.begin() + static_cast<std::ptrdiff_t>(offset_);
    const auto last = all.end() - static_cast<std::ptrdiff_t>(trailing);
    std::vector<T> values(first, last);
    all.erase(first, last);
    INFO("the elements on either side of the span");
    check_bits(all, fence_);
    return values;
  }

 private:
  static constexpr std::size_t trailing = 40;

  bf::Queue* queue_;
  std::size_t offset_;
  std::vector<T> fence_;
  bf::Buffer<T> buffer_;
};

template <std::size_t Size>
struct Record {
  std::array<u8, Size> bytes;
};

}  // namespace conformance

TYPE_TO_STRING(conformance::Record<3>);
TYPE_TO_STRING(conformance::Record<12>);
TYPE_TO_STRING(conformance::Record<16>);
TYPE_TO_STRING(conformance::Record<128>);
TYPE_TO_STRING(conformance::Record<260>);
