#pragma once

// The fluid's arrays and built-in stages. Like any user's solver, they need only the public API.

#include <bifold/buffer.hpp>
#include <bifold/bvh.hpp>
#include <bifold/fluid.hpp>
#include <bifold/program.hpp>
#include <bifold/vector_types.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/fluid/model.hpp"

namespace bifold::detail {

/// On the host, in the arrays' order.
struct ParticleValues {
  std::vector<std::uint32_t> ids;
  std::vector<Point3f> positions, velocities;
  std::vector<float> densities;
  std::vector<Point3f> forces;
  std::vector<float> density_rates, open_fractions, density_leads;
};

struct AttachedArray {
  Span<std::uint32_t> words;  ///< Rounded up.
  std::size_t element_size;
};

/// For fluid_step.kernel and fluid_obstacles.kernel.
ProgramOptions fluid_program_options(const Source& file, Arithmetic arithmetic);

class FluidSolver {
 public:
  using Triangle = std::array<std::uint32_t, 3>;

  FluidSolver(Queue& queue, float given_spacing, const FluidOptions& given_options,
              const ParticleValues& values, const DeviceClock& start);

  [[nodiscard]] std::size_t size() const noexcept { return arrays.ids.size(); }

  void run(Queue& queue, FluidStage stage);

  /// Moves the clock on by the time step, which it shortens if that would pass `end`.
  void tick(Queue& queue, f32x2 end, std::uint64_t step);

  /// Notes where the paths start that `obstacles` will test.
  void mark_starts(Queue& queue);

  /// Stops the fluid if it has blown up.
  void check(Queue& queue, std::uint64_t step);

  void rebuild_grid(Queue& queue);
  void pressures(Queue& queue, const Span<float>& output) const;
  void set_obstacles(Queue& queue, std::span<const Point3f> new_vertices,
                     std::span<const Triangle> new_triangles);

  /// `bytes` are in the arrays' order, unless `by_id`.
  void attach(Queue& queue, std::string_view name, std::span<const std::byte> bytes,
              std::size_t element_size, bool by_id);

  Device device;
  float spacing;
  FluidOptions options;
  FluidModel model;
  Span<std::uint32_t> ids;
  FluidArrays arrays;
  Span<float> density_leads;
  Span<float> time_step;
  Span<DeviceClock> clock;
  NeighborGrid grid;
  std::map<std::string, AttachedArray, std::less<>> attached;
  std::vector<Point3f> vertices;
  std::vector<Triangle> triangles;

 private:
  using Vectors = Span<Point3f>;
  using Numbers = Span<float>;
  using Words = Span<const std::uint32_t>;
  using Clock = Span<DeviceClock>;
  using Count = std::uint32_t;

  struct Obstacles {
    Kernel<FluidModel, Clock, Bvh, Box3f, Vectors, Vectors, Vectors, Numbers, Vectors, Numbers,
           Numbers, Count>
        meet;
    Bvh tree;
    Vectors starts;
  };

  void find_time_step(Queue& queue);
  void meet_obstacles(Queue& queue);
  void sort(Queue& queue);
  void interact(Queue& queue);

  Program program_;
  Kernel<FluidModel, Vectors, Numbers, Vectors, Numbers, Count> limit_step_;
  Kernel<Clock, Numbers, f32x2, Fault> tick_;
  Kernel<FluidModel, Clock, Numbers, Vectors, Numbers, Vectors, Vectors, Numbers, Numbers, Count>
      integrate_;
  Kernel<FluidModel, Clock, Words, Vectors, Vectors, Numbers, Count, Fault> check_;
  Kernel<FluidModel, Clock, Vectors, Numbers, Numbers, Count> start_rates_;
  Kernel<FluidModel, Clock, Box3f, Vectors, Vectors, Numbers, Vectors, Numbers, Numbers, Count>
      meet_box_;
  Kernel<Words, Words, Count, std::uint64_t, Span<std::uint32_t>> gather_attached_;
  Kernel<FluidModel, Vectors, Numbers, Span<f32x4>, Count> pack_motions_;
  Kernel<FluidModel, Clock, NeighborGrid, Span<f32x4>, Numbers, Vectors, Numbers> interact_;
  Kernel<FluidModel, Numbers, Numbers, Count> find_pressures_;
  std::optional<Obstacles> obstacles_;
};

}  // namespace bifold::detail
