#pragma once

// What the host knows of bvh_layout.kernel, and its way into a Bvh.

#include <bifold/bvh.hpp>
#include <bifold/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "algorithms/spatial/geometry/items.hpp"
#include "hal/runtime/checks.hpp"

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

struct BvhAccess {
  static Span<std::byte>& storage(Bvh& tree) noexcept { return tree.storage_; }
  static auto& contents(Bvh& tree) noexcept { return tree.contents_; }
  static Named named(const Bvh& tree, std::string_view name = "the tree") noexcept {
    return {name, SpanAccess::region(tree.storage_)};
  }
};

}  // namespace bifold::detail
