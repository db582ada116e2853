// The calls of a Fluid that set its bodies, and that measure it.

#include <bifold/fluid.hpp>

#include "algorithms/fluid/state.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

void replace_bodies(std::string_view name, Queue& queue, FluidState& state,
                    std::span<const FluidBody> bodies) {
  FluidSolver& solver = state.solver;
  const auto replace = [&] {
    BodyMesh mesh = joined_bodies(name, bodies);
    const auto agree_on = [&](const auto&... lists) {
      (solver.ranks->agree(name, std::as_bytes(std::span{lists})), ...);
    };
    agree_on(mesh.vertices, mesh.triangles, mesh.ends, mesh.centers);
    const double lowest = lowest_ledge(mesh, solver.options.gravity);
    Call call{name, queue};
    solver.set_bodies(queue, std::move(mesh));
    if (state.head) {
      const float speed = default_sound_speed(*state.head, lowest, solver.spacing, solver.options);
      if (speed > solver.model.sound_speed) solver.set_sound_speed(queue, speed);
    }
    call.end();
  };
  state.together(name, queue, [&] { in_default_arithmetic(replace); });
}

/// For a call that writes one element for each point.
template <class T, class Work>
void measure_at(std::string_view name, Queue& queue, const FluidState& state,
                const Span<const Point3f>& points, const Span<T>& output, const Work& work) {
  state.together(name, queue, [&] {
    const Checks check{name, queue};
    Spans spans{check};
    spans.reads("the point span", {SpanAccess::region(points)});
    spans.writes("the output", {SpanAccess::region(output)});
    spans.also_reads("the fluid's densities", {SpanAccess::region(state.solver.arrays.densities)});
    state.solver.ranks->agree_on_points(name, queue, points);
    spans.run(queue, work);
  });
}

}  // namespace
}  // namespace detail

void Fluid::set_bodies(Queue& queue, std::span<const FluidBody> bodies) {
  detail::replace_bodies("Fluid::set_bodies", queue, *state_, bodies);
}

void Fluid::set_obstacles(Queue& queue, std::span<const Point3f> vertices,
                          std::span<const std::array<std::uint32_t, 3>> triangles) {
  const FluidBody body{vertices, triangles};
  detail::replace_bodies("Fluid::set_obstacles", queue, *state_,
                         {&body, triangles.empty() ? 0U : 1U});
}

std::size_t Fluid::body_count() const noexcept { return state_->solver.walls.count() - 1; }

void Fluid::loads(Queue& queue, const Span<FluidLoad>& output) const {
  constexpr std::string_view name = "Fluid::loads";
  state_->together(name, queue, [&] {
    const detail::Checks check{name, queue};
    if (output.size() != body_count() + 1)
      check.refuse("the output holds ", output.size(), " loads, but must hold ", body_count() + 1,
                   ": one for each body, and one for the box");
    detail::Spans spans{check};
    spans.writes("the output", {detail::SpanAccess::region(output)});
    spans.run(queue, [&] { state_->solver.loads(queue, output); });
  });
}

void Fluid::sample(Queue& queue, const Span<const Point3f>& points,
                   const Span<FluidSample>& output) const {
  detail::measure_at("Fluid::sample", queue, *state_, points, output,
                     [&] { state_->solver.sample(queue, points, output); });
}

void Fluid::wetted_heights(Queue& queue, const Span<const Point3f>& points,
                           const Span<float>& output) const {
  detail::measure_at("Fluid::wetted_heights", queue, *state_, points, output,
                     [&] { state_->solver.wetted_heights(queue, points, output); });
}

}  // namespace bifold
