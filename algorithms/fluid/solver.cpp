#include "algorithms/fluid/solver.hpp"

#include <bifold/permute.hpp>
#include <bifold/reduce.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <limits>

#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

template <class T>
Span<T> uploaded(Queue& queue, const std::vector<T>& values) {
  return to_device(queue, values).span();
}

template <class T>
void reorder(Queue& queue, const Span<T>& array, const Span<const std::uint32_t>& order,
             const Span<T>& scratch) {
  bifold::gather(queue, array, order, scratch);
  bifold::copy(queue, scratch, array);
}

Program fluid_program(const Device& device, std::string_view path, Arithmetic arithmetic) {
  const Source& file = kernel_file(path);
  return {device, file, fluid_program_options(file, arithmetic)};
}

/// Turns into whichever kernel it initialises.
struct NamedKernel {
  const Program* program;
  std::string_view name;

  template <class... Args>
  operator Kernel<Args...>() const {
    return program->kernel<Args...>(name);
  }
};

}  // namespace

ProgramOptions fluid_program_options(const Source& file, Arithmetic arithmetic) {
  return {.arithmetic = arithmetic,
          .defines = {{"FAST", arithmetic == Arithmetic::fast ? "1" : "0"}},
          .includes = included_by(file)};
}

FluidSolver::FluidSolver(Queue& queue, float given_spacing, const FluidOptions& given_options,
                         const ParticleValues& values, const DeviceClock& start)
    : device{queue.device()},
      spacing{given_spacing},
      options{given_options},
      model{model_of(spacing, options)},
      ids{uploaded(queue, values.ids)},
      arrays{ids,
             uploaded(queue, values.positions),
             uploaded(queue, values.velocities),
             uploaded(queue, values.densities),
             uploaded(queue, values.forces),
             uploaded(queue, values.density_rates),
             uploaded(queue, values.open_fractions)},
      density_leads{uploaded(queue, values.density_leads)},
      time_step{uploaded(queue, std::vector{start.time_step})},
      clock{uploaded(queue, std::vector{start})},
      program_{fluid_program(device, "algorithms/fluid/fluid_step.kernel", options.arithmetic)},
      limit_step_(NamedKernel{&program_, "limit_step"}),
      tick_(NamedKernel{&program_, "tick"}),
      integrate_(NamedKernel{&program_, "integrate"}),
      check_(NamedKernel{&program_, "check_fluid"}),
      start_rates_(NamedKernel{&program_, "start_rates"}),
      meet_box_(NamedKernel{&program_, "meet_box"}),
      gather_attached_(NamedKernel{&program_, "gather_attached"}),
      pack_motions_(NamedKernel{&program_, "pack_motions"}),
      interact_(NamedKernel{&program_, "interact"}),
      find_pressures_(NamedKernel{&program_, "find_pressures"}) {}

void FluidSolver::run(Queue& queue, FluidStage stage) {
  const std::size_t n = size();
  const FluidArrays& a = arrays;
  switch (stage) {
    case FluidStage::time_step:
      return find_time_step(queue);
    case FluidStage::integrate:
      return integrate_(queue, n, model, clock, time_step, a.forces, a.density_rates, a.positions,
                        a.velocities, a.densities, density_leads, n);
    case FluidStage::gravity:
      return start_rates_(queue, n, model, clock, a.forces, a.density_rates, a.open_fractions, n);
    case FluidStage::box:
      if (!options.box) return;
      return meet_box_(queue, n, model, clock, *options.box, a.positions, a.velocities, a.densities,
                       a.forces, a.density_rates, a.open_fractions, n);
    case FluidStage::obstacles:
      return meet_obstacles(queue);
    case FluidStage::sort:
      return sort(queue);
    case FluidStage::interact:
      return interact(queue);
  }
}

void FluidSolver::find_time_step(Queue& queue) {
  Buffer<float> limits{queue, size()};
  limit_step_(queue, size(), model, arrays.velocities, arrays.densities, arrays.forces, limits,
              size());
  bifold::reduce(queue, limits, time_step, {.op = Op::min, .initial = model.longest_step});
}

void FluidSolver::tick(Queue& queue, f32x2 end, std::uint64_t step) {
  const std::string message =
      "the fluid has stopped, for it blew up earlier or was given a time step that is not positive "
      "and finite, or too short to move its clock, by step " +
      std::to_string(step);
  tick_(queue, 1, clock, time_step, end, Fault{message});
}

void FluidSolver::mark_starts(Queue& queue) {
  if (obstacles_) bifold::copy(queue, arrays.positions, obstacles_->starts);
}

void FluidSolver::check(Queue& queue, std::uint64_t step) {
  const std::string message =
      "the fluid blew up in step " + std::to_string(step) +
      ": a particle is not finite, faster than sound, or far from the rest density. Try a higher "
      "sound_speed or a lower courant_number. The index is the particle's id";
  check_(queue, size(), model, clock, ids, arrays.positions, arrays.velocities, arrays.densities,
         size(), Fault{message});
}

void FluidSolver::meet_obstacles(Queue& queue) {
  if (!obstacles_) return;
  constexpr float far = std::numeric_limits<float>::infinity();
  const FluidArrays& a = arrays;
  obstacles_->meet(queue, size(), model, clock, obstacles_->tree,
                   options.box.value_or(Box3f{{-far, -far, -far}, {far, far, far}}),
                   obstacles_->starts, a.positions, a.velocities, a.densities, a.forces,
                   a.density_rates, a.open_fractions, size());
}

void FluidSolver::rebuild_grid(Queue& queue) {
  grid.rebuild(queue, arrays.positions, model.radius, {.domain = options.box});
}

// All scratch is taken first, so that running out of memory leaves the arrays in one order.
void FluidSolver::sort(Queue& queue) {
  std::size_t most_words = size();
  for (const auto& [name, array] : attached) most_words = std::max(most_words, array.words.size());
  Buffer<Point3f> vectors{queue, size()};
  Buffer<float> numbers{queue, size()};
  Buffer<std::uint32_t> words{queue, most_words};
  rebuild_grid(queue);

  const Words order = grid.order();
  reorder(queue, ids, order, words.subspan(0, size()));
  for (const Vectors& array : {arrays.positions, arrays.velocities, arrays.forces})
    reorder(queue, array, order, vectors.span());
  for (const Numbers& array :
       {arrays.densities, arrays.density_rates, arrays.open_fractions, density_leads})
    reorder(queue, array, order, numbers.span());
  if (obstacles_) reorder(queue, obstacles_->starts, order, vectors.span());
  for (const auto& [name, array] : attached) {
    const Span<std::uint32_t> moved = words.subspan(0, array.words.size());
    gather_attached_(queue, moved.size(), array.words, order, size(), array.element_size, moved);
    bifold::copy(queue, moved, array.words);
  }
}

void FluidSolver::interact(Queue& queue) {
  Buffer<f32x4> motions{queue, size()};
  pack_motions_(queue, size(), model, arrays.velocities, arrays.densities, motions, size());
  interact_(queue, size(), model, clock, grid, motions, arrays.open_fractions, arrays.forces,
            arrays.density_rates);
}

void FluidSolver::pressures(Queue& queue, const Span<float>& output) const {
  find_pressures_(queue, size(), model, arrays.densities, output, size());
}

void FluidSolver::set_obstacles(Queue& queue, std::span<const Point3f> new_vertices,
                                std::span<const Triangle> new_triangles) {
  std::vector<Point3f> kept_vertices{new_vertices.begin(), new_vertices.end()};
  std::vector<Triangle> kept_triangles{new_triangles.begin(), new_triangles.end()};
  if (new_triangles.empty()) {
    obstacles_.reset();
  } else if (Bvh tree{queue, to_device(queue, new_vertices), to_device(queue, new_triangles)};
             obstacles_) {
    obstacles_->tree = std::move(tree);
  } else {
    const Program program =
        fluid_program(device, "algorithms/fluid/fluid_obstacles.kernel", options.arithmetic);
    obstacles_ = Obstacles{NamedKernel{&program, "meet_obstacles"}, std::move(tree),
                           Buffer<Point3f>{queue, size()}.span()};
    mark_starts(queue);
  }
  vertices = std::move(kept_vertices);
  triangles = std::move(kept_triangles);
}

void FluidSolver::attach(Queue& queue, std::string_view name, std::span<const std::byte> bytes,
                         std::size_t element_size, bool by_id) {
  std::vector<std::uint32_t> padded((bytes.size() + 3) / 4);
  std::ranges::copy(bytes, std::as_writable_bytes(std::span{padded}).begin());
  Span<std::uint32_t> words = uploaded(queue, padded);
  if (by_id) {
    Buffer<std::uint32_t> placed{queue, words.size()};
    gather_attached_(queue, words.size(), words, ids, size(), element_size, placed);
    words = placed;
  }
  attached.emplace(name, AttachedArray{words, element_size});
}

}  // namespace bifold::detail
