// The wave against a block, on the ranks that the benchmark was started with, on half of them, and
// so on down to one. Each trial starts a fluid, saves it, loads the state that a plain Fluid has
// reached, and times its steps. It must end with that Fluid's digest. The first rank gives the
// rows.

#include <bifold/mpi_fluid.hpp>

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "fluid_scenes.hpp"
#include "mpi_cases.hpp"

namespace bench {
namespace {

constexpr std::size_t timed_fluid_runs = 7;
constexpr std::size_t steps_in_a_fluid_run = 4;
constexpr double most_shares_of_memory = 1.5;
constexpr double small_fluid_bytes = 4e6;  // A rank needs some scratch however few its particles.

/// The most that the process's resident memory grows by, looked at every millisecond.
class HostPeak {
 public:
  HostPeak() {
    malloc_trim(0);
    start_ = resident();
    watcher_ = std::jthread{[this](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        most_ = std::max(most_.load(), resident());
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
      }
    }};
  }

  [[nodiscard]] std::size_t bytes() const { return std::max(most_.load(), start_) - start_; }

 private:
  static std::size_t resident() {
    std::size_t resident_pages = 0;
    std::ifstream{"/proc/self/statm"} >> resident_pages >> resident_pages;
    return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  }

  std::size_t start_ = 0;
  std::atomic<std::size_t> most_ = 0;
  std::jthread watcher_;
};

/// Those of the rank that has most.
struct FluidCosts {
  double step_us, device_bytes, pool_bytes, host_bytes, bytes_sent, particles;
};

struct FluidTrial {
  FluidCosts costs;
  std::uint64_t digest;
};

struct FluidFile {
  std::filesystem::path path;

  explicit FluidFile(std::string_view name)
      : path{std::filesystem::temp_directory_path() /
             fmt::format("bifold-bench-{}-{}.fluid", getpid(), name)} {}
  FluidFile(const FluidFile&) = delete;
  FluidFile& operator=(const FluidFile&) = delete;
  ~FluidFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }
};

double step_time(bf::Queue& queue, bf::Fluid& fluid) {
  std::array<double, timed_fluid_runs> times{};
  for (double& time : times) {
    time = time_to_finish(queue, [&] {
      for (std::size_t step = 0; step < steps_in_a_fluid_run; ++step) fluid.step(queue);
    });
  }
  std::ranges::sort(times);
  return times.at(times.size() / 2) / steps_in_a_fluid_run;
}

/// A rank copies its part of the scene, as if it had made only that.
bf::Fluid start_part(bf::Queue& queue, const bf::mpi::Communicator* ranks,
                     const scenes::FluidScene& scene) {
  const auto part_of = [&]<class T>(const std::vector<T>& all) {
    if (ranks == nullptr) return all;
    const auto start_of = [&](int rank) {
      return all.begin() + (std::ssize(all) * rank / ranks->size());
    };
    return std::vector<T>{start_of(ranks->rank()), start_of(ranks->rank() + 1)};
  };
  const std::vector<bf::Point3f> positions = part_of(scene.positions);
  const std::vector<float> pressures = part_of(scene.pressures);
  const bf::FluidStart start{.positions = positions, .pressures = pressures};
  if (ranks == nullptr) return {queue, start, scene.spacing, {.box = scene.box}};
  return bf::mpi::Fluid{queue, *ranks, start, scene.spacing, {.box = scene.box}};
}

/// Starts, takes a step, is saved as `saved`, and goes on from `loaded`. With MPI_COMM_NULL it is a
/// plain Fluid.
FluidTrial fluid_trial(const bf::Device& device, MPI_Comm among, const scenes::FluidScene& scene,
                       const FluidFile& saved, const FluidFile& loaded) {
  bf::Queue queue{device};
  device.release_cached_memory();
  device.reset_peak_memory();
  const std::size_t before = device.memory_usage().used_bytes;
  const HostPeak host;
  // A new one, so that its pinned memory counts.
  std::optional<bf::mpi::Communicator> ranks;
  if (among != MPI_COMM_NULL) ranks.emplace(among);
  const auto sent = [&] { return ranks ? ranks->bytes_sent() : 0; };

  std::size_t pool = 0;
  const auto note_pool = [&] {
    const bf::MemoryUsage now = device.memory_usage();
    pool = std::max(pool, now.used_bytes + now.cached_bytes - before);
  };
  {
    bf::Fluid fluid = start_part(queue, ranks ? &*ranks : nullptr, scene);
    fluid.set_obstacles(queue, scenes::corners_of(scene.block.value_or(bf::Box3f{})),
                        scenes::cuboid_faces);
    fluid.step(queue);
    fluid.save(queue, saved.path);
    note_pool();
  }
  device.release_cached_memory();
  bf::Fluid fluid = ranks ? bf::mpi::Fluid::load(queue, *ranks, loaded.path)
                          : bf::Fluid::load(queue, loaded.path);
  const std::uint64_t sent_before = sent();
  const double step_us = step_time(queue, fluid);
  note_pool();
  const auto real = [](std::size_t count) { return static_cast<double>(count); };
  FluidCosts costs{step_us,
                   real(device.memory_usage().peak_used_bytes - before),
                   real(pool),
                   real(host.bytes()),
                   real(sent() - sent_before) / (timed_fluid_runs * steps_in_a_fluid_run),
                   real(fluid.size())};
  if (ranks)
    MPI_Allreduce(MPI_IN_PLACE, &costs, sizeof costs / sizeof(double), MPI_DOUBLE, MPI_MAX, among);
  return {costs, fluid.digest(queue)};
}

Row fluid_row(const Case& self, int ranks, const FluidCosts& split, const FluidCosts& whole) {
  const auto in_shares = [&](double FluidCosts::* cost) {
    return fmt::format("{:.1f} MB or {:.2f} shares", split.*cost / 1e6,
                       split.*cost * ranks / whole.*cost);
  };
  return {
      fmt::format("{}_on_{}", self.name, ranks),
      self.n,
      split.step_us,
      ranks == 1 ? "local" : "one process",
      whole.step_us,
      std::nullopt,
      static_cast<std::size_t>(split.device_bytes),
      static_cast<std::size_t>(
          std::max(most_shares_of_memory * whole.device_bytes / ranks, small_fluid_bytes)),
      fmt::format("{:.4g}M particle-steps/s; the fullest rank has {:.0f} particles and sends "
                  "{:.0f} bytes a step; on the device {}, with the pool's cache {}, on the host {}",
                  static_cast<double>(self.n) / split.step_us, split.particles, split.bytes_sent,
                  in_shares(&FluidCosts::device_bytes), in_shares(&FluidCosts::pool_bytes),
                  in_shares(&FluidCosts::host_bytes))};
}

/// Runs `work` on the first `count` ranks, with a communicator of those.
void on_first_ranks(int count, const std::function<void(MPI_Comm)>& work) {
  MPI_Comm first = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, all_ranks().rank() < count ? 0 : MPI_UNDEFINED, 0, &first);
  all_ranks().together([&] {
    if (first != MPI_COMM_NULL) work(first);
  });
  if (first != MPI_COMM_NULL) MPI_Comm_free(&first);
}

std::vector<Row> compare_fluids(const Case& self, std::size_t across, double time) {
  const bf::mpi::Communicator& world = all_ranks();
  const bf::Device device = world.choose_device();
  const scenes::FluidScene scene = scenes::kleefsman(across);
  const FluidFile reached{"reached"};
  const FluidFile other{"other"};
  const auto trial = [&](MPI_Comm among) {
    return fluid_trial(device, among, scene, other, reached);
  };
  // A rank's first trial is not counted, since the compiler's memory would be.
  FluidTrial whole{};
  on_first_ranks(1, [&](MPI_Comm) {
    {
      bf::Queue queue{device};
      bf::Fluid fluid = scene.start(queue, bf::Arithmetic::strict);
      fluid.advance_to(queue, time);
      fluid.save(queue, reached.path);
    }
    trial(MPI_COMM_NULL);
    whole = trial(MPI_COMM_NULL);
  });
  if (world.size() > 1) trial(MPI_COMM_WORLD);

  std::vector<Row> rows;
  for (int count = world.size(); count != 0; count /= 2) {
    on_first_ranks(count, [&](MPI_Comm first) {
      const FluidTrial split = trial(first);
      if (world.rank() != 0) return;
      if (split.digest != whole.digest)
        throw std::runtime_error{
            fmt::format("{} on {} ranks: Bifold's result is wrong", self.name, count)};
      rows.insert(rows.begin(), fluid_row(self, count, split.costs, whole.costs));
    });
  }
  return rows;
}

}  // namespace

std::vector<Case> mpi_fluid_cases(const bf::DeviceInfo& device) {
  const std::size_t across = device.kind == bf::DeviceKind::gpu ? 165 : 12;
  const auto until = [=](const std::string& name, double time) {
    return Case{name, scenes::kleefsman_particles(across),
                [=](bf::Queue&, const Case& self) { return compare_fluids(self, across, time); }};
  };
  return {until("mpi_fluid_start", 0), until("mpi_fluid_impact", 0.5)};
}

}  // namespace bench
