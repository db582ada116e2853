#include "hal/runtime/watch/hash.hpp"

#include <cstring>

namespace bifold::detail {
namespace {

// SplitMix64's output for the state `x`.
constexpr std::uint64_t mix(std::uint64_t x) noexcept {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

template <class Bits>
std::uint64_t load_bits(const std::byte* at, bool is_float, Bits infinity) noexcept {
  Bits bits = 0;
  std::memcpy(&bits, at, sizeof bits);
  const bool is_nan = is_float && static_cast<Bits>(bits << 1U) > static_cast<Bits>(infinity << 1U);
  return is_nan ? ~std::uint64_t{0} : bits;
}

std::uint64_t load_scalar(const std::byte* element, const ScalarPlace& place) noexcept {
  const std::byte* const at = element + place.offset;
  if (place.size == 4) return load_bits<std::uint32_t>(at, place.is_float, 0x7f800000U);
  if (place.size == 8) return load_bits<std::uint64_t>(at, place.is_float, 0x7ff0000000000000U);
  if (place.size == 2) return load_bits<std::uint16_t>(at, place.is_float, 0x7c00U);
  return std::to_integer<std::uint64_t>(*at);
}

}  // namespace

ScalarPlaces scalars_in(const Region& region) {
  ScalarPlaces places = region.scalars != nullptr ? region.scalars() : ScalarPlaces{};
  if (!places.empty()) return places;
  for (std::uint32_t offset = 0; offset < region.element_size; ++offset) places.push_back({offset});
  return places;
}

void SpanHash::add(std::span<const std::byte> elements) {
  for (std::size_t at = 0; at < elements.size(); at += element_size_) {
    for (const ScalarPlace& place : places_)
      sum_ += mix(load_scalar(&elements[at], place) ^ mix(scalars_++));
  }
}

}  // namespace bifold::detail
