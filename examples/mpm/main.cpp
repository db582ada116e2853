// Two snowballs collide and break, by the material point method. The particles scatter to the grid
// through exact sums, so the run ends with the same bits on every device, and in whatever order the
// particles are stored.
#include <bifold/bifold.hpp>

#include <cstddef>
#include <exception>
#include <iomanip>
#include <iostream>
#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include "kernels.hpp"
#include "model.h"
#include "options.hpp"
#include "output.hpp"

namespace bf = bifold;

template <>
inline constexpr std::string_view bf::dialect_name<Particle> = "Particle";

namespace {

constexpr float ball_radius = 0.22F;

// The material's constants are those of Stomakhin et al. (2013).
Model snow(const Options& options) {
  constexpr float density = 400;
  constexpr float youngs_modulus = 1.4e5F;
  constexpr float poissons_ratio = 0.2F;
  constexpr float side = 2;
  const float spacing = side / static_cast<float>(options.cells);
  const float volume = spacing * spacing / 8;
  const auto in_ball =
      static_cast<u32>(std::numbers::pi_v<float> * ball_radius * ball_radius / volume);
  const u32 width = options.cells + 3;
  return {.side = side,
          .spacing = spacing,
          // Sound crosses under half a cell in a step: it makes 56 m/s in the stiffest snow.
          .time_step = spacing / 125,
          .gravity = 9.81F,
          .friction = 0.5F,
          .mass = density * volume,
          .volume = volume,
          .mu = youngs_modulus / (2 * (1 + poissons_ratio)),
          .lambda =
              youngs_modulus * poissons_ratio / ((1 + poissons_ratio) * (1 - (2 * poissons_ratio))),
          .hardening = options.hardening,
          .max_stiffening = 8,
          .min_stretch = 0.975F,
          .max_stretch = 1.0075F,
          .cells = options.cells,
          .width = width,
          .nodes = width * width,
          .particles = 2 * in_ball};
}

class Simulation {
 public:
  Simulation(bf::Queue& queue, const Model& model, float speed)
      : model_{model},
        program_{queue.device(), kernels::snow, {.includes = {kernels::model}}},
        particles_{queue, model.particles},
        grid_{queue, std::size_t{3} * model.nodes},
        sums_{queue, grid_.size()},
        velocities_{queue, model.nodes} {
    bf::Buffer<float> noise{queue, std::size_t{2} * model.particles};
    bf::random_uniform(queue, noise);
    const auto start = program_.kernel<Model, float, float, bf::Span<float>, Particles>("start");
    start(queue, model.particles, model, ball_radius, speed, noise, particles_);
  }

  void step(bf::Queue& queue) {
    scatter(queue);
    update_grid_(queue, model_.nodes, model_, sums_, velocities_);
    grid_to_particles_(queue, model_.particles, model_, velocities_, particles_, too_fast_);
  }

  void shuffle(bf::Queue& queue, u64 seed) {
    bf::Buffer<u32> keys{queue, model_.particles};
    bf::random_bits(queue, keys, {.seed = seed});
    particles_ = sorted_by(queue, keys);
  }

  void sort_by_cell(bf::Queue& queue) {
    const bf::Expression cell{
        "(u32)(p.position.y / spacing) * width + (u32)(p.position.x / spacing)",
        {{"p", particles_}, {"spacing", model_.spacing}, {"width", model_.width}},
        kernels::model};
    particles_ = sorted_by(queue, evaluated<u32>(queue, cell));
  }

  /// The mass and the momentum are the grid's, and the energy is the particles'.
  void print_totals(bf::Queue& queue) {
    scatter(queue);
    const auto total = [&](std::size_t array) {
      return bf::exact_sum(queue, sums_.subspan(array * model_.nodes, model_.nodes));
    };
    const bf::Expression energy{"mass / 2 * dot(p.velocity, p.velocity)",
                                {{"p", particles_}, {"mass", model_.mass}},
                                kernels::model};
    std::cout << std::setprecision(9) << "mass: " << total(0) << '\n'
              << "momentum: " << total(1) << ' ' << total(2) << '\n'
              << "kinetic energy: " << bf::exact_sum(queue, evaluated<float>(queue, energy))
              << '\n';
  }

  /// Of every field of every particle, in the order of their identities.
  [[nodiscard]] u64 digest(bf::Queue& queue) const {
    const bf::Expression id{"p.id", {{"p", particles_}}, kernels::model};
    return bf::digest(queue, sorted_by(queue, evaluated<u32>(queue, id)));
  }

  [[nodiscard]] Frame frame(bf::Queue& queue) const { return bf::to_host(queue, particles_); }

 private:
  using Particles = bf::Span<Particle>;
  using Vectors = bf::Span<vec2f>;

  void scatter(bf::Queue& queue) {
    grid_.clear(queue);
    particles_to_grid_(queue, model_.particles, model_, particles_, grid_);
    grid_.read(queue, sums_);
  }

  template <class T>
  bf::Buffer<T> evaluated(bf::Queue& queue, const bf::Expression& expression) const {
    bf::Buffer<T> values{queue, model_.particles};
    bf::transform(queue, expression, values);
    return values;
  }

  bf::Buffer<Particle> sorted_by(bf::Queue& queue, const bf::Buffer<u32>& keys) const {
    bf::Buffer<u32> order{queue, model_.particles};
    bf::Buffer<Particle> sorted{queue, model_.particles};
    bf::argsort(queue, keys, order);
    bf::gather(queue, particles_, order, sorted);
    return sorted;
  }

  Model model_;
  bf::Program program_;
  bf::Kernel<Model, Particles, bf::Accumulator<float>> particles_to_grid_ =
      program_.kernel<Model, Particles, bf::Accumulator<float>>("particles_to_grid");
  bf::Kernel<Model, bf::Span<float>, Vectors> update_grid_ =
      program_.kernel<Model, bf::Span<float>, Vectors>("update_grid");
  bf::Kernel<Model, Vectors, Particles, bf::Fault> grid_to_particles_ =
      program_.kernel<Model, Vectors, Particles, bf::Fault>("grid_to_particles");
  bf::Fault too_fast_{"a particle moves more than a cell in one step, so lower --speed"};
  bf::Buffer<Particle> particles_;
  bf::Accumulator<float> grid_;
  bf::Buffer<float> sums_;
  bf::Buffer<vec2f> velocities_;
};

void run(const Options& options) {
  bf::Queue queue{bf::default_device()};
  const Model model = snow(options);
  const u64 steps = options.steps.value_or(32 * model.cells);
  std::cout << model.particles << " particles for " << steps << " steps on "
            << queue.device().info().name << '\n';

  Simulation simulation{queue, model, options.speed};
  if (options.shuffle) simulation.shuffle(queue, *options.shuffle);
  std::vector<Frame> frames;
  u64 step = 0;
  for (u64 thirds = 0; thirds <= 3; ++thirds) {
    while (step < steps * thirds / 3) {
      simulation.step(queue);
      ++step;
      if (options.sort && step % *options.sort == 0) simulation.sort_by_cell(queue);
    }
    frames.push_back(simulation.frame(queue));
  }

  simulation.print_totals(queue);
  std::cout << "digest: " << std::hex << std::setfill('0') << std::setw(16)
            << simulation.digest(queue) << '\n';
  if (options.picture) write_picture(*options.picture, model, frames);
  if (options.save) write_csv(*options.save, frames.back());
}

}  // namespace

int main(int count, char** words) try {
  const Options options =
      parse_options(std::span{words, static_cast<std::size_t>(count)}.subspan(1));
  if (options.help) {
    std::cout << usage;
  } else {
    run(options);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
