#pragma once

#include <bifold/detail/region.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace bifold::detail {

/// Those of the region's elements. Never empty.
ScalarPlaces scalars_in(const Region& region);

/// The hash that docs/debugging.md defines, on the host. hal/launch/digest.kernel has it for the
/// device. It takes the elements in order, in any number of parts.
class SpanHash {
 public:
  explicit SpanHash(const Region& shape)
      : places_{scalars_in(shape)}, element_size_{shape.element_size} {}

  void add(std::span<const std::byte> elements);
  [[nodiscard]] std::uint64_t value() const noexcept { return sum_; }

 private:
  ScalarPlaces places_;
  std::size_t element_size_;
  std::uint64_t scalars_ = 0;
  std::uint64_t sum_ = 0;
};

}  // namespace bifold::detail
