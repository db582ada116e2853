#include "measure.hpp"

#include <algorithm>
#include <chrono>

namespace bench {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;
using HostClock = std::chrono::steady_clock;

constexpr std::size_t warm_up_runs = 2;
constexpr std::size_t fewest_runs = 11;
constexpr std::size_t most_runs = 101;
constexpr std::chrono::milliseconds time_for_more_runs{300};

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

double device_time(bf::Queue& queue, const Call& call) {
  const bf::Event start = queue.record();
  call();
  return Microseconds{bf::elapsed(start, queue.record())}.count();
}

double host_time(bf::Queue& /*queue*/, const Call& call) {
  constexpr int batch = 200;
  const auto start = HostClock::now();
  for (int i = 0; i < batch; ++i) call();
  return Microseconds{HostClock::now() - start}.count() / batch;
}

double time_to_finish(bf::Queue& queue, const Call& call) {
  const auto start = HostClock::now();
  call();
  queue.finish();
  return Microseconds{HostClock::now() - start}.count();
}

std::vector<double> race(bf::Queue& queue, const Clock& clock, const std::vector<Runner>& runners) {
  std::vector<std::vector<double>> times(runners.size());
  const auto run_each = [&] {
    for (std::size_t i = 0; i < runners.size(); ++i) {
      runners[i].prepare ? runners[i].prepare() : runners[i].run();
      queue.finish();
      times[i].push_back(clock(queue, runners[i].run));
    }
  };

  for (std::size_t run = 0; run < warm_up_runs; ++run) run_each();
  for (std::vector<double>& each : times) each.clear();
  const auto deadline = HostClock::now() + time_for_more_runs;
  for (std::size_t runs = 0;
       runs < fewest_runs || runs % 2 == 0 || (runs < most_runs && HostClock::now() < deadline);
       ++runs) {
    run_each();
  }
  queue.finish();

  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

std::size_t scratch_of(bf::Queue& queue, const std::function<void(bf::Queue&)>& call) {
  const bf::Device device = queue.device();
  queue.finish();
  device.release_cached_memory();
  device.reset_peak_memory();
  const std::size_t before = device.memory_usage().used_bytes;
  bf::Queue fresh{device};
  call(fresh);
  fresh.finish();
  return device.memory_usage().peak_used_bytes - before;
}

}  // namespace bench
