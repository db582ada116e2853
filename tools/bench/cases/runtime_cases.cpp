#include "runtime_cases.hpp"

#include <algorithm>
#include <stdexcept>

#include "data.hpp"
#include "peers/peers.hpp"

namespace bench {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

std::vector<Row> launch_case(bf::Queue& queue, const Case& self) {
  const RandomData<float> input{queue, span_for<float>(queue, self, self.n)};
  const bf::Span<const float> from = input.span();
  bf::Buffer<float> ours{queue, self.n};
  bf::Buffer<float> theirs{queue, self.n};
  const auto assign =
      data_program<float>(queue).kernel<bf::Span<const float>, bf::Span<float>, u64>("assign");
  const Peer peer = launch_peer(queue, from, theirs);
  const std::vector<double> times =
      race(queue, host_time, {{peer.run}, {[&] { assign(queue, self.n, from, ours, self.n); }}});
  if (bf::to_host(queue, ours).front() != input[0] ||
      bf::to_host(queue, theirs).front() != input[0]) {
    throw std::runtime_error{"launch: a kernel did not run"};
  }
  return {{self.name, self.n, times[1], peer.name, times[0], std::nullopt, 0, 0}};
}

std::vector<Row> allocate_case(bf::Queue& queue, const Case& self) {
  const Call ours = [&] { const bf::Buffer<char> buffer{queue, self.n}; };
  ours();
  const std::size_t before = queue.device().memory_usage().driver_allocations;
  const Peer peer = allocation_peer(queue, self.n);
  const std::vector<double> times = race(queue, host_time, {{peer.run}, {ours}});
  if (queue.device().memory_usage().driver_allocations != before) {
    throw std::runtime_error{"allocate: the memory did not come from the pool"};
  }
  return {{self.name, self.n, times[1], peer.name, times[0], std::nullopt, 0, 0}};
}

std::vector<Row> mirror_case(bf::Queue& queue, const Case& self) {
  bf::MirroredVector<u32> vector{queue.device(), self.n, 1};
  bf::Buffer<u32> theirs{queue, self.n};
  const TransferPeers peers = transfer_peers(queue, theirs);
  const auto row = [&](const char* suffix, const Peer& peer, const Call& ours) {
    const std::vector<double> times = race(queue, time_to_finish, {{peer.run}, {ours}});
    return Row{self.name + suffix, self.n, times[1], peer.name, times[0], std::nullopt, 0, 0};
  };

  // Overwriting a side with what it holds makes the other one stale, and costs nothing.
  const Row up = row("_to_device", peers.to_device, [&] {
    static_cast<void>(vector.overwrite_host());
    static_cast<void>(vector.read_device(queue));
  });
  const bool arrived = bf::reduce(queue, vector.read_device(queue)) == self.n;
  bf::fill(queue, vector.overwrite_device(queue), 2);
  const Row down = row("_to_host", peers.to_host, [&] {
    static_cast<void>(vector.overwrite_device(queue));
    static_cast<void>(vector.read_host());
  });
  if (!arrived || bf::host::reduce(vector.read_host()) != 2 * self.n) {
    throw std::runtime_error{"mirror: the data did not arrive"};
  }
  return {up, down};
}

}  // namespace bench
