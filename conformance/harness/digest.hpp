#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ostream>
#include <span>
#include <vector>

namespace conformance {

std::uint64_t fnv1a(std::span<const std::byte> bytes, std::uint64_t hash = 0xcbf29ce484222325);

/// Adds to the running case's line of the digest. Only from the thread that runs the case.
void digest_bytes(std::span<const std::byte> bytes);

/// One line for each case that added anything, by name. Only some devices run the [slow] cases
/// unasked, so their lines are left out unless `with_slow`.
void write_digest(std::ostream& out, bool with_slow);

/// Every NaN becomes the same one: payloads are outside the promise.
template <class T>
std::vector<T> canonical(std::vector<T> values) {
  if constexpr (std::floating_point<T>) {
    for (T& value : values) {
      if (std::isnan(value)) value = std::numeric_limits<T>::quiet_NaN();
    }
  }
  return values;
}

template <class T>
void digest(const std::vector<T>& values) {
  const std::vector<T> plain = canonical(values);
  digest_bytes(std::as_bytes(std::span{plain}));
}

}  // namespace conformance
