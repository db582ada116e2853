#include "bandwidth.hpp"

#include <bifold/buffer.hpp>
#include <bifold/pinned_buffer.hpp>
#include <bifold/queue.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <vector>

namespace cli {
namespace {

namespace bf = bifold;

double median_seconds(
    const std::function<void()>& call, const std::function<void()>& prepare = [] {}) {
  std::array<double, 7> times{};
  for (double& time : times) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    call();
    time = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

Bandwidth measure_bandwidth(const bf::Device& device) {
  Bandwidth result;
  const std::size_t wanted = std::size_t{device.info().kind == bf::DeviceKind::gpu ? 256U : 64U}
                             << 20U;
  const std::size_t bytes = result.bytes = std::min(wanted, device.info().max_allocation_bytes / 4);
  bf::Queue queue{device};

  constexpr int batch = 1000;
  const auto allocate = [&] { const bf::Buffer<char> buffer{queue, bytes}; };
  result.driver_allocation_us =
      1e6 * median_seconds(allocate, [&] { device.release_cached_memory(); });
  result.pooled_allocation_us = 1e6 / batch * median_seconds([&] {
                                  for (int i = 0; i < batch; ++i) allocate();
                                });

  bf::Buffer<char> first{queue, bytes};
  bf::Buffer<char> second{queue, bytes};
  bf::PinnedBuffer<char> pinned{device, bytes};
  std::vector<char> pageable(bytes);
  std::ranges::fill(pinned, 1);
  const auto rate = [&](const std::function<void()>& transfer) {
    return 1e-9 * static_cast<double>(bytes) / median_seconds([&] {
             transfer();
             queue.finish();
           });
  };
  result.pinned_to_device = rate([&] { bf::upload_async(queue, pinned, first); });
  result.pinned_to_host = rate([&] { bf::download_async(queue, first, pinned); });
  result.pageable_to_device = rate([&] { bf::upload(queue, pageable, first); });
  result.pageable_to_host = rate([&] { bf::download(queue, first, pageable); });
  result.on_device = rate([&] { bf::copy(queue, first, second); });
  return result;
}

}  // namespace cli
