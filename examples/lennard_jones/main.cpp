// Molecular dynamics of a Lennard-Jones liquid in double precision, at a fixed temperature. The
// motion is chaotic, yet every device ends with the same bits.
#include <bifold/bifold.hpp>

#include <charconv>
#include <cstdint>
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <numbers>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "kernels.hpp"
#include "model.h"

namespace bf = bifold;

namespace {

constexpr double density = 0.776;
constexpr u64 steps_between_samples = 10;

Model liquid(bf::Queue& queue) {
  constexpr u32 cells = 6;
  constexpr u32 atoms = 4 * cells * cells * cells;
  // The host's cbrt differs from one C library to another. The dialect's is the same everywhere.
  bf::Buffer<double> side{queue, 1};
  bf::transform(queue, {"cbrt(volume)", {{"volume", atoms / density}}}, side);
  return {.side = bf::to_host(queue, side).front(),
          .cutoff = 3,
          .temperature = 0.85,
          .friction = 1,
          .time_step = 0.005,
          .seed = 1,
          .cells = cells,
          .atoms = atoms};
}

class Simulation {
 public:
  Simulation(bf::Queue& queue, const Model& model, const bf::Source& source)
      : model_{model},
        program_{queue.device(), source, {.includes = {kernels::model}}},
        positions_{queue, model.atoms},
        velocities_{queue, model.atoms},
        forces_{queue, model.atoms},
        energies_{queue, model.atoms} {
    program_.kernel<Model, Vectors, Vectors>("start")(queue, model.atoms, model, positions_,
                                                      velocities_);
    find_forces(queue);
  }

  void step(bf::Queue& queue) {
    kick_(queue, model_.atoms, model_, forces_, velocities_);
    drift_(queue, model_.atoms, model_, ++steps_, positions_, velocities_);
    find_forces(queue);
    kick_(queue, model_.atoms, model_, forces_, velocities_);
  }

  [[nodiscard]] double temperature(bf::Queue& queue) const {
    return bf::transform_reduce<double>(queue,
                                        {"dot(to_vec(v), to_vec(v))", {{"v", velocities_}}}) /
           (3.0 * model_.atoms);
  }

  /// For each atom. Pairs beyond the cutoff count as those of a uniform fluid.
  [[nodiscard]] double potential_energy(bf::Queue& queue) const {
    const double r3 = 1 / (model_.cutoff * model_.cutoff * model_.cutoff);
    const double beyond = 8 * std::numbers::pi / 9 * density * r3 * ((r3 * r3) - 3);
    return (bf::reduce(queue, energies_) / model_.atoms) + beyond;
  }

  [[nodiscard]] u64 digest(bf::Queue& queue) const { return bf::digest(queue, positions_); }

 private:
  using Vectors = bf::Span<Point3d>;
  using Grid = bf::BasicNeighborGrid<Point3d>;

  void find_forces(bf::Queue& queue) {
    const double half = model_.side / 2;
    grid_.rebuild(queue, positions_, model_.cutoff,
                  {.domain = bf::Box3d{{-half, -half, -half}, {half, half, half}},
                   .periodic = {true, true, true}});
    interact_(queue, model_.atoms, grid_, forces_, energies_);
  }

  Model model_;
  bf::Program program_;
  bf::Kernel<Model, Vectors, Vectors> kick_ = program_.kernel<Model, Vectors, Vectors>("kick");
  bf::Kernel<Model, u64, Vectors, Vectors> drift_ =
      program_.kernel<Model, u64, Vectors, Vectors>("drift");
  bf::Kernel<Grid, Vectors, bf::Span<double>> interact_ =
      program_.kernel<Grid, Vectors, bf::Span<double>>("interact");
  bf::Buffer<Point3d> positions_;
  bf::Buffer<Point3d> velocities_;
  bf::Buffer<Point3d> forces_;
  bf::Buffer<double> energies_;
  Grid grid_;
  u64 steps_ = 0;
};

constexpr std::string_view usage =
    "usage: lennard-jones [STEPS [FILE.kernel]], with 10 steps or more";

u64 steps_from(std::string_view text) {
  u64 steps = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), steps);
  if (error != std::errc{} || end != text.end() || steps < steps_between_samples)
    throw std::invalid_argument{std::string{usage}};
  return steps;
}

bf::Source source_from(const std::string& path) {
  std::ostringstream text;
  if (!(text << std::ifstream{path}.rdbuf()))
    throw std::runtime_error{"cannot read kernels from " + path};
  return {path, text.view()};
}

}  // namespace

int main(int count, char** words) try {
  const std::span arguments{words, static_cast<std::size_t>(count)};
  if (arguments.size() > 3) throw std::invalid_argument{std::string{usage}};
  const u64 steps = arguments.size() > 1 ? steps_from(arguments[1]) : 4000;
  const bf::Source source = arguments.size() > 2 ? source_from(arguments[2]) : kernels::dynamics;

  bf::Queue queue{bf::default_device()};
  const Model model = liquid(queue);
  Simulation simulation{queue, model, source};
  std::cout << model.atoms << " atoms on " << queue.device().info().name << '\n'
            << std::fixed << std::setprecision(10)
            << "energy of the lattice: " << simulation.potential_energy(queue) << '\n';

  // The lattice melts in the first half of the run, and the second is averaged.
  double temperature = 0;
  double energy = 0;
  double samples = 0;
  for (u64 step = 1; step <= steps; ++step) {
    simulation.step(queue);
    if (2 * step <= steps || step % steps_between_samples != 0) continue;
    temperature += simulation.temperature(queue);
    energy += simulation.potential_energy(queue);
    ++samples;
  }
  std::cout << std::setprecision(4) << "mean temperature: " << temperature / samples << '\n'
            << "mean potential energy: " << energy / samples << '\n'
            << "digest: " << std::hex << std::setfill('0') << std::setw(16)
            << simulation.digest(queue) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
