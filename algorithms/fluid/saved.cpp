// A fluid's file. docs/fluid.md has the format, which later releases must go on reading.

#include <bifold/fluid.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include "algorithms/fluid/by_id.hpp"
#include "algorithms/fluid/saved_walls.hpp"
#include "algorithms/fluid/state.hpp"
#include "algorithms/stored/stored_file.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold {
namespace detail {
namespace {

constexpr FileFormat fluid_format{"fluid", 2};

struct SavedOptions {
  float spacing;
  Point3f gravity;
  float rest_density, viscosity, sound_speed, support;
  float artificial_viscosity, density_diffusion, courant_number;
  std::uint32_t fast, has_box;
  Box3f box;
};

/// Format 1 lacks them. Each is 0 or 1.
struct SavedBoundaries {
  std::array<std::uint8_t, 3> periodic;
  std::uint8_t no_slip;
  std::array<std::uint8_t, 3> free_slip;
  std::uint8_t unused = 0;
};

struct SavedClock {
  std::uint64_t steps;
  float time, time_error, time_step;
  std::uint32_t unused;
};

static_assert(sizeof(SavedOptions) == 76 && sizeof(SavedClock) == 24);

SavedOptions saved_form(float spacing, const FluidOptions& o) {
  return {spacing,
          o.gravity,
          o.rest_density,
          o.viscosity,
          o.sound_speed.value_or(0),
          o.support,
          o.artificial_viscosity,
          o.density_diffusion,
          o.courant_number,
          o.arithmetic == Arithmetic::fast ? 1U : 0U,
          o.box ? 1U : 0U,
          o.box.value_or(Box3f{})};
}

SavedBoundaries saved_boundaries(const FluidOptions& o) {
  using Bytes = std::array<std::uint8_t, 3>;
  return {std::bit_cast<Bytes>(o.periodic), std::bit_cast<std::uint8_t>(o.no_slip),
          std::bit_cast<Bytes>(o.free_slip)};
}

FluidOptions options_from(const SavedOptions& o, const SavedBoundaries& boundaries) {
  const auto flags = [](const std::array<std::uint8_t, 3>& bytes) {
    return std::array{bytes[0] != 0, bytes[1] != 0, bytes[2] != 0};
  };
  return {o.has_box != 0 ? std::optional{o.box} : std::nullopt,
          o.gravity,
          o.rest_density,
          o.viscosity,
          o.sound_speed,
          o.support,
          o.artificial_viscosity,
          o.density_diffusion,
          o.courant_number,
          o.fast != 0 ? Arithmetic::fast : Arithmetic::strict,
          flags(boundaries.periodic),
          boundaries.no_slip != 0,
          flags(boundaries.free_slip)};
}

/// In the file's order. The first are the ids.
std::vector<Named> saved_arrays(const FluidSolver& solver, unsigned version) {
  const FluidArrays& a = solver.arrays;
  std::vector all{named("ids", solver.ids),
                  named("positions", a.positions),
                  named("velocities", a.velocities),
                  named("densities", a.densities),
                  named("forces", a.forces),
                  named("density rates", a.density_rates),
                  named("open fractions", a.open_fractions),
                  named("density leads", solver.density_leads)};
  if (version == 1) return all;
  all.insert(all.end(),
             {named("remainders", solver.remainders), named("slopes", solver.last_slopes),
              named("least pressures", solver.least_pressures)});
  return all;
}

/// The consecutive particles of a file that one rank takes, until the first sort.
struct FileShare {
  FileShare(std::size_t all, const FluidRanks& ranks)
      : total{all},
        first{all * ranks.rank() / ranks.count()},
        count{(all * (ranks.rank() + 1) / ranks.count()) - first} {}

  std::size_t total, first, count;
};

// Every rank sees all the ids, and looks for repeats among as many as it has particles.
void check_ids(FileReader& file, const FileField& field, const FileShare& share) {
  std::vector<bool> seen(share.count);
  file.read(field, [&](std::size_t, std::span<const std::byte> piece) {
    for (std::uint32_t id = 0; !piece.empty(); piece = piece.subspan(sizeof id)) {
      std::memcpy(&id, piece.data(), sizeof id);
      const bool is_own = id >= share.first && id - share.first < share.count;
      if (id >= share.total || (is_own && seen[id - share.first]))
        file.refuse("it is damaged: the ids are not each particle's once");
      if (is_own) seen[id - share.first] = true;
    }
  });
}

void read_share(Queue& queue, FileReader& file, const FileField& field, const FileShare& share,
                const Region& array) {
  const std::size_t begin = share.first * array.element_size;
  file.read(field, [&](std::size_t offset, std::span<const std::byte> piece) {
    const std::size_t from = std::max(offset, begin);
    const std::size_t to = std::min(offset + piece.size(), begin + array.bytes());
    if (from < to) {
      upload(queue, piece.subspan(from - offset, to - from),
             {array.allocation, array.offset + (from - begin), to - from});
    }
  });
}

void read_attached(Queue& queue, FileReader& file, const FileShare& share, FluidSolver& solver) {
  const std::vector<char> letters = file.list<char>("an array's name");
  const std::string name{letters.begin(), letters.end()};
  const auto element_size = file.one<std::uint64_t>("an array's element size");
  if (element_size == 0 || element_size >> 32U != 0 || solver.attached.contains(name))
    file.refuse("it is damaged: an attached array has a bad size, or another's name");
  const FileField field = file.field("an array's elements", element_size, share.total);
  const AttachedArray array = solver.new_attached(queue, element_size);
  read_share(queue, file, field, share, array.elements(share.count));
  solver.attached.emplace(name, array);
}

/// Runs checks that throw InvalidArgument, and blames the file for what they refuse.
template <class Check>
auto blaming(const FileReader& file, const Check& check) try {
  return check();
} catch (const InvalidArgument& error) {
  file.refuse(error.what());
}

std::unique_ptr<FluidState> read_fluid(Queue& queue, const std::shared_ptr<FluidRanks>& ranks,
                                       const std::filesystem::path& path) {
  FileReader file{
      "Fluid::load", path, fluid_format, {ranks->is_first(), [&](std::span<std::byte> bytes) {
                                            ranks->broadcast(bytes);
                                          }}};
  const auto saved = file.one<SavedOptions>("the options");
  const FluidOptions options = options_from(
      saved, file.version() == 1 ? SavedBoundaries{} : file.one<SavedBoundaries>("the boundaries"));
  const auto then = file.one<SavedClock>("the clock");
  if (!(then.time >= 0) || !is_finite(then.time + then.time_error))
    file.refuse("it is damaged: its time is negative or not finite");
  blaming(file, [&] { check_fluid_options("it is damaged", saved.spacing, options); });
  const FileField ids = file.field("ids", sizeof(std::uint32_t));
  if (ids.size / sizeof(std::uint32_t) >= particle_limit)
    file.refuse("it is damaged: it has 2^30 particles or more");
  const FileShare share{ids.size / sizeof(std::uint32_t), *ranks};
  check_ids(file, ids, share);

  Call call{"Fluid::load", queue};
  const DeviceClock clock{then.steps, then.time, then.time_error, then.time_step, 0};
  auto state = std::make_unique<FluidState>(
      FluidState{{queue, ranks, saved.spacing, options, share.count, clock}, then.steps});
  for (const Named& array : saved_arrays(state->solver, file.version())) {
    const FileField field =
        array.name == "ids" ? ids : file.field(array.name, array.region.element_size, share.total);
    read_share(queue, file, field, share, array.region);
  }
  blaming(file, [&] { read_walls(queue, file, *state); });
  while (!file.at_end()) read_attached(queue, file, share, state->solver);
  state->solver.run(queue, FluidStage::sort);
  state->end(call);
  return state;
}

// The particles go by id, so the file does not depend on the ranks. It is written as they arrive.
void write_fluid(std::string_view call, Queue& queue, const FluidState& state,
                 const std::filesystem::path& path) {
  const FluidSolver& solver = state.solver;
  const DeviceClock now = to_host(queue, solver.clock).front();
  if (now.stopped != 0)
    refuse_fluid(call, "the fluid has stopped, and could not go on from its file");
  if (state.has_unfinished_sort)
    refuse_fluid(call, "the last step has failed in its sort; step again to finish it");

  FileWriter file;
  const IdOrder by_id{queue, solver};
  const auto add_particles = [&](const Region& array) {
    file.add_later(
        solver.total_size * array.element_size,
        [&, array](const FileWriter::Sink& sink) { by_id.download(queue, array, sink); });
  };
  file.add(std::array{saved_form(solver.spacing, solver.options)});
  file.add(std::array{saved_boundaries(solver.options)});
  file.add(std::array{SavedClock{now.steps, now.time, now.time_error, now.time_step, 0}});
  for (const Named& array : saved_arrays(solver, fluid_format.version)) add_particles(array.region);

  write_walls(queue, state, file);
  for (const auto& [name, array] : solver.attached) {
    file.add(name);
    file.add(std::array<std::uint64_t, 1>{array.element_size});
    add_particles(array.elements(solver.size()));
  }
  solver.ranks->is_first() ? file.write(call, path, fluid_format) : file.discard();
}

}  // namespace

void agree_on_options(std::string_view call, FluidRanks& ranks, float spacing,
                      const FluidOptions& options) {
  ranks.agree(call, bytes_of(saved_form(spacing, options)));
  ranks.agree(call, bytes_of(saved_boundaries(options)));
}

std::unique_ptr<FluidState> loaded_fluid(Queue& queue, const std::shared_ptr<FluidRanks>& ranks,
                                         const std::filesystem::path& path) {
  return in_default_arithmetic([&] { return read_fluid(queue, ranks, path); });
}

}  // namespace detail

void Fluid::save(Queue& queue, const std::filesystem::path& path) const {
  constexpr std::string_view call = "Fluid::save";
  state_->together(call, queue, [&] {
    state_->check_between_steps(call);
    detail::Call recorded{call, queue};
    detail::write_fluid(call, queue, *state_, path);
    recorded.end();
  });
}

Fluid Fluid::load(Queue& queue, const std::filesystem::path& path) {
  return Fluid{detail::loaded_fluid(queue, std::make_shared<detail::FluidRanks>(), path)};
}

}  // namespace bifold
