#pragma once

#include "algorithms/spatial/bvh/layout.hpp"

namespace bifold::detail {

/// Writes two cylinders (bvh_cylinder.kernel) for each node of a tree of triangles. It allocates
/// and compiles when it is made, so that running it cannot leave a tree half written.
template <class Point>
class CylinderFit {
 public:
  CylinderFit(Queue& queue, std::size_t triangles);

  void operator()(Queue& queue, const BvhState& tree, const Span<u32x4>& cylinders) const;

 private:
  const InternalProgram* program_;
  std::size_t tiles_;
  Span<u8> larger_;
  Span<std::uint16_t> starts_;
};

/// Cylinders in scratch, for that many searches for a closest point. Empty if the tree has its own,
/// or they would not repay their making. `bounded` says that the searches have a finite radius.
template <class Point>
Span<u32x4> cylinders_for(Queue& queue, const BasicBvh<Point>& tree, std::size_t queries,
                          bool bounded);

}  // namespace bifold::detail
