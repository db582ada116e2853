#include "algorithms/spatial/bvh/cylinders.hpp"

#include <cstdint>

#include "algorithms/spatial/bvh/programs.hpp"
#include "algorithms/spatial/bvh/ranges.hpp"

namespace bifold::detail {

template <class Point>
CylinderFit<Point>::CylinderFit(Queue& queue, std::size_t triangles)
    : program_{&internal_program(queue, CylinderVariant<Point>{})},
      tiles_{divide_up(2 * triangles, bvh_tuning::cylinder_tile)},
      larger_{scratch_span<u8>(queue, 2 * triangles)},
      starts_{
          scratch_span<std::uint16_t>(queue, tiles_ * (CylinderVariant<Point>::most_passes + 1))} {}

template <class Point>
void CylinderFit<Point>::operator()(Queue& queue, const BvhState& tree,
                                    const Span<u32x4>& cylinders) const {
  using Cylinders = Span<u32x4>;
  const auto fit_to_triangles =
      program_->kernel<BvhState, Cylinders, Span<u8>, Span<std::uint16_t>>("fit_to_triangles");
  const auto fit_to_cylinders =
      program_->kernel<BvhState, Cylinders, Span<const u8>, Span<const std::uint16_t>, u32, u32>(
          "fit_to_cylinders");

  fit_to_triangles(queue,
                   tile_groups(queue, fit_to_triangles, tiles_, bvh_tuning::cylinder_group_size),
                   tree, cylinders, larger_, starts_);
  u32 pass = 0;
  for (std::size_t known = bvh_tuning::cylinder_leaves; known + 1 < tree.primitives;
       known <<= bvh_tuning::cylinder_fan_out_bits, ++pass) {
    const std::size_t items =
        pass == 0 ? bvh_tuning::cylinder_first_items : bvh_tuning::cylinder_later_items;
    fit_to_cylinders(queue, tiles_ * items, tree, cylinders, larger_, starts_, pass, items);
  }
}

template <class Point>
Span<u32x4> cylinders_for(Queue& queue, const BasicBvh<Point>& tree, std::size_t queries,
                          bool bounded) {
  const BvhState& state = BvhAccess::state(tree);
  const std::size_t n = state.primitives;
  const std::size_t repaid =
      bounded ? bvh_tuning::triangles_per_bounded_query : bvh_tuning::triangles_per_query;
  if (state.kind != PrimitiveKind::triangles || has_cylinders(state) ||
      n < bvh_tuning::cylinders_from || queries * repaid < n)
    return {};
  const auto cylinders = scratch_span<u32x4>(queue, 2 * n);
  CylinderFit<Point>{queue, n}(queue, state, cylinders);
  return cylinders;
}

template class CylinderFit<Point3f>;
template class CylinderFit<Point3d>;
template Span<u32x4> cylinders_for(Queue&, const Bvh&, std::size_t, bool);
template Span<u32x4> cylinders_for(Queue&, const BasicBvh<Point3d>&, std::size_t, bool);

}  // namespace bifold::detail
