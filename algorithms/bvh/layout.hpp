#pragma once

// What the host knows of bvh_layout.kernel, and its way into a Bvh and its arguments.

#include <bifold/bvh.hpp>
#include <bifold/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hal/checks.hpp"

namespace bifold::detail {

struct StoredNode {
  Box3f first, second;
  std::uint32_t children;
  float size;
  std::uint32_t other_end;
  std::uint32_t primitive;
};

inline constexpr std::size_t leaf_bytes = 48;
inline constexpr std::size_t triple_bytes = 12;

/// Items of `stride` 32-bit numbers each.
struct Items {
  Region words;
  std::uint32_t stride = 1;

  [[nodiscard]] std::size_t count() const noexcept { return words.count / stride; }
};

struct GeometryAccess {
  static Items items(const Points3f& points) noexcept {
    return {points.words_.region(), points.stride_};
  }
  static Items items(const Triangles& triangles) noexcept { return {triangles.words_.region(), 3}; }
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

struct BvhAccess {
  static Span<std::byte>& storage(Bvh& tree) noexcept { return tree.storage_; }
  static auto& contents(Bvh& tree) noexcept { return tree.contents_; }
  static Named named(const Bvh& tree, std::string_view name = "the tree") noexcept {
    return {name, SpanAccess::region(tree.storage_)};
  }
};

inline Argument argument_of(const Bvh& tree) { return ArgumentTraits<Bvh>::erase(tree); }

}  // namespace bifold::detail
