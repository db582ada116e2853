#pragma once

// Shapes in three dimensions. <bifold/geometry.kernel> has the structs under the same names.

#include <bifold/detail/float_bits.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/dialect_name.hpp>
#include <bifold/span.hpp>
#include <bifold/vector_types.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace bifold {

struct Point3f {
  float x, y, z;
  friend bool operator==(const Point3f&, const Point3f&) = default;
};

/// Includes its faces. It is empty unless `low <= high` on each axis.
struct Box3f {
  Point3f low, high;
  friend bool operator==(const Box3f&, const Box3f&) = default;
};

/// Solid, and includes its surface. It is empty unless `radius >= 0`.
struct alignas(16) Sphere3f {
  Point3f center;
  float radius;
  friend bool operator==(const Sphere3f&, const Sphere3f&) = default;
};

/// The points `origin + t * direction` for `t` from `t_min` to `t_max`, both included, and not
/// below 0. The direction may have any length.
struct alignas(16) Ray3f {
  Point3f origin;
  Point3f direction;
  float t_min = 0;
  float t_max = detail::float_infinity;
  friend bool operator==(const Ray3f&, const Ray3f&) = default;
};

namespace detail {

template <>
inline constexpr Components components_of<Point3f>{type_of<float>, 3, "Point3f"};

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// A span of any type, seen as 32-bit words.
class Words {
 public:
  template <class T>
  explicit Words(const Span<T>& span) noexcept
      : words_{SpanAccess::make<const std::uint32_t>(SpanAccess::owner(span),
                                                     SpanAccess::region(span).offset,
                                                     span.size_bytes() / sizeof(std::uint32_t))} {}

  [[nodiscard]] Region region() const noexcept { return SpanAccess::region(words_); }

 private:
  Span<const std::uint32_t> words_;
};

struct GeometryAccess;

}  // namespace detail

/// The argument for points on the device: a buffer or span of `Point3f`, of `std::array<float, 3>`,
/// of `float` with three to a point, or of `f32x4`, whose `w` is ignored.
class PointSpan {
 public:
  template <DeviceRange R>
    requires detail::OneOf<ValueOf<R>, Point3f, std::array<float, 3>, float, f32x4>
  PointSpan(R&& range) noexcept
      : words_{range.span()}, stride_{std::same_as<ValueOf<R>, f32x4> ? 4U : 3U} {}

 private:
  friend struct detail::GeometryAccess;

  detail::Words words_;
  std::uint32_t stride_;
};

/// The argument for triangles on the device: a buffer or span of 32-bit vertex indices with three
/// to a triangle, or of `std::array`s of three.
class TriangleSpan {
 public:
  template <DeviceRange R>
    requires detail::OneOf<ValueOf<R>, std::uint32_t, std::int32_t, std::array<std::uint32_t, 3>,
                           std::array<std::int32_t, 3>>
  TriangleSpan(R&& range) noexcept : words_{range.span()} {}

 private:
  friend struct detail::GeometryAccess;

  detail::Words words_;
};

}  // namespace bifold
