// soak SECONDS THREADS SIZE...: mixed work from several threads, each result checked against the
// first. It prints a digest of them, which other processes and devices must share.

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <future>
#include <iostream>
#include <random>
#include <stdexcept>

#include "jobs.hpp"

namespace soak {
namespace {

namespace bf = bifold;
using Clock = std::chrono::steady_clock;

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

class Soak {
 public:
  Soak(const bf::Device& device, std::vector<Job> jobs, std::size_t threads)
      : device_{device}, jobs_{std::move(jobs)}, wanted_(jobs_.size()), threads_{threads} {}

  /// Each thread does each job once, which also builds the kernels from all at the same time.
  void start() {
    in_threads([&](bf::Queue& queue, std::size_t thread) {
      for (std::size_t i = 0; i < jobs_.size(); ++i) run(queue, (i + thread) % jobs_.size());
    });
  }

  void go_on_for(std::chrono::duration<double> time) {
    const auto end = Clock::now() + time;
    in_threads([&](bf::Queue& queue, std::size_t thread) {
      for (std::mt19937_64 engine{done_ + thread}; Clock::now() < end;)
        run(queue, engine() % jobs_.size());
    });
  }

  [[nodiscard]] std::size_t done() const { return done_; }

  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t all = 0;
    for (const auto& each : wanted_) all = (31 * all) + each;
    return all;
  }

 private:
  void in_threads(const std::function<void(bf::Queue&, std::size_t)>& work) const {
    std::vector<std::future<void>> running(threads_);
    for (std::size_t thread = 0; thread < threads_; ++thread) {
      running[thread] = std::async(std::launch::async, [&, thread] {
        bf::Queue queue{device_};
        work(queue, thread);
      });
    }
    for (auto& each : running) each.get();
  }

  // The counters are relaxed, or ThreadSanitizer would take them to order the library's accesses.
  void run(bf::Queue& queue, std::size_t job) {
    const std::uint64_t got = jobs_[job].run(queue) | 1U;
    std::uint64_t first = 0;
    if (!wanted_[job].compare_exchange_strong(first, got, std::memory_order_relaxed) &&
        first != got)
      throw std::runtime_error{jobs_[job].name + " gave another result than before"};
    done_.fetch_add(1, std::memory_order_relaxed);
  }

  bf::Device device_;
  std::vector<Job> jobs_;
  std::vector<std::atomic<std::uint64_t>> wanted_;
  std::size_t threads_;
  std::atomic<std::size_t> done_ = 0;
};

void soak(std::span<char*> arguments) {
  if (arguments.size() < 4) throw std::invalid_argument{"usage: soak SECONDS THREADS SIZE..."};
  const std::chrono::duration<double> half{std::stod(arguments[1]) / 2};
  const bf::Device device = bf::default_device();
  bf::Queue queue{device};
  std::vector<Job> jobs;
  for (const char* size : arguments.subspan(3))
    std::ranges::move(jobs_of_size(queue, std::stoul(size)), std::back_inserter(jobs));

  Soak work{device, std::move(jobs), std::stoul(arguments[2])};
  work.start();
  work.go_on_for(half);
  const bf::MemoryUsage before = device.memory_usage();
  const std::size_t resident_before = resident_bytes();
  work.go_on_for(half);
  const bf::MemoryUsage after = device.memory_usage();
  const std::size_t resident_after = resident_bytes();

  std::cout << work.done() << " jobs on " << device.info().name
            << "\nKiB at half time and at the end: "
            << "used " << before.used_bytes / 1024 << ", " << after.used_bytes / 1024 << "; cached "
            << before.cached_bytes / 1024 << ", " << after.cached_bytes / 1024 << "; resident "
            << resident_before / 1024 << ", " << resident_after / 1024 << "\ndigest: " << std::hex
            << work.digest() << '\n';
  if (after.used_bytes != before.used_bytes) throw std::runtime_error{"device memory has leaked"};
}

}  // namespace
}  // namespace soak

int main(int count, char** arguments) try {
  soak::soak({arguments, static_cast<std::size_t>(count)});
} catch (const bifold::NoDevice& error) {
  std::cout << "skipped: " << error.what() << '\n';
  return 77;
} catch (const std::exception& error) {
  std::cout << "FAILED: " << error.what() << '\n';
  return 1;
}
