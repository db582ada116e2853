#pragma once

#include <bifold/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

template <>
inline constexpr std::string_view dialect_name<Box3f> = "Box3f";
template <>
inline constexpr std::string_view dialect_name<Sphere3f> = "Sphere3f";
template <>
inline constexpr std::string_view dialect_name<Ray3f> = "Ray3f";

/// Points, triangles, boxes, spheres or rays, as items of `stride` 32-bit numbers each.
struct Items {
  Region words;
  std::uint32_t stride = 1;

  [[nodiscard]] std::size_t count() const noexcept { return words.count / stride; }
  [[nodiscard]] Span<const f32> numbers() const { return typed_span<const f32>(words); }
};

struct GeometryAccess {
  static Items items(const PointSpan& points) noexcept {
    return {points.words_.region(), points.stride_};
  }
  static Items items(const TriangleSpan& triangles) noexcept {
    return {triangles.words_.region(), 3};
  }
};

template <class T>
Items items_of(const Span<const T>& span) noexcept {
  return {Words{span}.region(), sizeof(T) / sizeof(float)};
}

/// Refuses items that are elsewhere, or of which the last is incomplete.
inline void check_items(const Checks& check, std::string_view name, const Items& items) {
  check.on_device({name, items.words});
  if (items.words.count % items.stride == 0) return;
  check.refuse(name, " holds ", counted(items.words.count, "number"),
               ", but they must come in threes");
}

}  // namespace bifold::detail
