#pragma once

#include <bifold/geometry.hpp>
#include <bifold/shapes.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "hal/compiler/program_spec.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

template <>
inline constexpr std::string_view dialect_name<Box3f> = "Box3f";
template <>
inline constexpr std::string_view dialect_name<Sphere3f> = "Sphere3f";
template <>
inline constexpr std::string_view dialect_name<Ray3f> = "Ray3f";
template <>
inline constexpr std::string_view dialect_name<Box3d> = "Box3d";
template <>
inline constexpr std::string_view dialect_name<Sphere3d> = "Sphere3d";
template <>
inline constexpr std::string_view dialect_name<Ray3d> = "Ray3d";

/// Points, triangles, boxes, spheres or rays, as items of `stride` numbers each.
struct Items {
  Region words;  ///< Its elements are the numbers, of 32 or 64 bits.
  std::uint32_t stride = 1;
  Region device_count = {};  ///< Empty unless the span is counted.
  bool is_flat = false;      ///< `device_count` counts numbers, and not items.

  /// For a counted span, its capacity.
  [[nodiscard]] std::size_t count() const noexcept { return words.count / stride; }
  [[nodiscard]] bool is_counted() const noexcept { return device_count.count != 0; }

  template <class Number = f32>
  [[nodiscard]] Span<const Number> numbers() const {
    return typed_span<const Number>(words);
  }

  /// For Spans, with an element for each item. Kernels take their length from `length_of`.
  [[nodiscard]] List list() const noexcept {
    return {{words.allocation, words.offset, count(), stride * words.element_size}, device_count};
  }
};

/// The result lives no longer than the span.
template <class Number>
Items items_of(const Packed<Number>& packed) noexcept {
  return {SpanAccess::region(packed.numbers), packed.stride, SpanAccess::count(packed.length),
          packed.is_flat};
}

struct GeometryAccess {
  static Items items(const auto& span) noexcept { return items_of(span.packed_); }
};

/// Boxes, spheres or rays, which are made of `Real`.
template <class Real = f32, class T>
Items items_of(const Span<const T>& span) noexcept {
  const Region whole = SpanAccess::region(span);
  return {{whole.allocation, whole.offset, whole.bytes() / sizeof(Real), sizeof(Real)},
          sizeof(T) / sizeof(Real)};
}

template <class Real = f32, class T>
Items items_of(const CountedSpan<const T>& span) noexcept {
  Items items = items_of<Real>(span.storage());
  items.device_count = SpanAccess::count(span.length());
  return items;
}

/// Refuses items that are elsewhere, that the device cannot compute with, or of which the last is
/// incomplete.
void check_items(const Checks& check, std::string_view name, const Items& items);

/// For a message: the fewest digits that read back as the same number.
std::string shown(float number);
std::string shown(double number);

/// The argument for a kernel's `Length` parameter. Its faults name the public call.
struct ItemLength {
  LengthArgument length;
  Span<u64> scratch = {};  ///< Holds the count, if that had to be divided.
};

template <>
struct ArgumentTraits<ItemLength> {
  static constexpr Parameter parameter{Passing::length, {}};
  static Argument erase(const ItemLength& items) { return items.length; }
};

/// The number of items. For a counted span of single numbers it launches a kernel to divide.
ItemLength length_of(const Checks& check, Queue& queue, const Items& items);

struct ItemCountVariant {
  bool operator==(const ItemCountVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/spatial/geometry/item_count.kernel")};
  }
};

/// For a kernel file that includes own_space.kernel. `space` is a `Space<Point>::suffix`.
ProgramSpec spec_in_space(std::string_view file, std::string_view space);

}  // namespace bifold::detail
