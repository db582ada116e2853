#pragma once

// A primitive is a triangle or a box, and goes by its index in the input. One that is absent is
// never found: a triangle with a coordinate that is not finite, or an empty box. An infinite side
// of a box is taken to be the largest float.

#include <bifold/bvh_snapshot.hpp>
#include <bifold/detail/argument.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/geometry.hpp>
#include <bifold/kernel.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace bifold {

namespace detail {
struct BvhAccess;
}

/// A bounding volume hierarchy on the device, with its own copy of the primitives. Move-only. It
/// may be destroyed with work pending. It is also the argument for a kernel's `Bvh` parameter; see
/// <bifold/bvh.kernel>.
class BIFOLD_API Bvh {
 public:
  /// No primitives.
  Bvh() = default;

  /// As `rebuild`.
  Bvh(Queue& queue, const PointSpan& vertices, const TriangleSpan& triangles);
  Bvh(Queue& queue, const Span<const Box3f>& boxes);

  /// Moving leaves the source with no primitives.
  Bvh(Bvh&& other) noexcept { *this = std::move(other); }
  Bvh& operator=(Bvh&& other) noexcept {
    storage_ = std::exchange(other.storage_, {});
    contents_ = std::exchange(other.contents_, {});
    return *this;
  }
  ~Bvh() = default;

  /// Builds over fewer than 2^30 primitives, in the tree's own storage if that is large enough.
  /// Does not wait. Scratch: under 32 bytes a primitive plus 1 MiB. An index past the last vertex
  /// raises a fault that names the triangle, which is then absent. Throws InvalidArgument if packed
  /// numbers do not come in threes.
  void rebuild(Queue& queue, const PointSpan& vertices, const TriangleSpan& triangles);
  void rebuild(Queue& queue, const Span<const Box3f>& boxes);

  /// Takes new vertices or boxes, and keeps the tree's shape. Queries then give what they would
  /// after `rebuild`, but may be slower. Does not wait. Throws InvalidArgument unless they are as
  /// many as the tree was built from, and of the same kind.
  void refit(Queue& queue, const PointSpan& vertices);
  void refit(Queue& queue, const Span<const Box3f>& boxes);

  /// The number of primitives, absent ones included.
  [[nodiscard]] std::size_t size() const noexcept { return contents_.primitives; }

  /// Of its storage on the device: at most 124 for each primitive of its largest build.
  [[nodiscard]] std::size_t memory_bytes() const noexcept { return storage_.size_bytes(); }

  /// The least box around the primitives; from +∞ to -∞ if all are absent. Waits.
  [[nodiscard]] Box3f bounds(Queue& queue) const;

  /// Leaves it in `result`, which must be one element. Does not wait.
  void bounds(Queue& queue, const Span<Box3f>& result) const;

  /// Copies the nodes to the host. Waits.
  [[nodiscard]] BvhSnapshot snapshot(Queue& queue) const;

 private:
  friend struct detail::BvhAccess;
  friend struct detail::ArgumentTraits<Bvh>;

  struct Contents {
    std::uint32_t primitives = 0;
    bool boxes = false;
    std::size_t inputs = 0;  ///< Vertices or boxes.
  };

  Span<std::byte> storage_;
  Contents contents_;
};

template <>
struct detail::ArgumentTraits<Bvh> {
  static constexpr Parameter parameter{Passing::view, {}, "Bvh"};
  static Argument erase(const Bvh& tree) {
    return ViewArgument{SpanAccess::region(tree.storage_),
                        (std::uint64_t{tree.contents_.boxes} << 32U) | tree.contents_.primitives};
  }
};

}  // namespace bifold
