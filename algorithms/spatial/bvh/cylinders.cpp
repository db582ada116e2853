#include "algorithms/spatial/bvh/cylinders.hpp"

#include <algorithm>

#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/ranges.hpp"

namespace bifold::detail {

template <class Point>
CylinderFit<Point>::CylinderFit(Queue& queue, std::size_t triangles)
    : program_{&internal_program(queue, CylinderVariant<Point>{})},
      larger_{scratch_span<u8>(queue, 2 * triangles)},
      larger_counts_{
          scratch_span<u32>(queue, divide_up(2 * triangles, bvh_tuning::cylinder_tile))} {}

template <class Point>
void CylinderFit<Point>::operator()(Queue& queue, const BvhState& tree,
                                    const Span<QuadOf<Point>>& cylinders) const {
  using Cylinders = Span<QuadOf<Point>>;
  const auto fit_to_triangles =
      program_->kernel<BvhState, Cylinders, Span<u8>, Span<u32>>("fit_to_triangles");
  const auto fit_to_cylinders =
      program_->kernel<BvhState, Cylinders, Span<const u8>, Span<const u32>, u32, u32>(
          "fit_to_cylinders");

  const std::size_t n = tree.primitives;
  const std::size_t tiles = larger_counts_.size();
  fit_to_triangles(queue, tile_groups(queue, fit_to_triangles, tiles, bvh_tuning::cylinder_tile),
                   tree, cylinders, larger_, larger_counts_);
  for (std::size_t known = bvh_tuning::cylinder_leaves; known + 1 < n;
       known *= bvh_tuning::cylinder_fan_out) {
    fit_to_cylinders(queue, tiles * bvh_tuning::cylinder_tile_items, tree, cylinders, larger_,
                     larger_counts_, known, std::min(known * bvh_tuning::cylinder_fan_out, n));
  }
}

template <class Point>
Span<QuadOf<Point>> cylinders_for(Queue& queue, const BasicBvh<Point>& tree, std::size_t queries,
                                  bool bounded) {
  const BvhState& state = BvhAccess::state(tree);
  const std::size_t n = state.primitives;
  const std::size_t repaid =
      bounded ? bvh_tuning::triangles_per_bounded_query : bvh_tuning::triangles_per_query;
  if (state.kind != PrimitiveKind::triangles || has_cylinders(state) ||
      n < bvh_tuning::cylinders_from || queries * repaid < n)
    return {};
  const auto cylinders = scratch_span<QuadOf<Point>>(queue, 2 * n);
  CylinderFit<Point>{queue, n}(queue, state, cylinders);
  return cylinders;
}

template class CylinderFit<Point3f>;
template class CylinderFit<Point3d>;
template Span<u32x4> cylinders_for(Queue&, const Bvh&, std::size_t, bool);
template Span<u64x4> cylinders_for(Queue&, const BasicBvh<Point3d>&, std::size_t, bool);

}  // namespace bifold::detail
