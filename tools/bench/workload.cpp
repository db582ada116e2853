#include "workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace bench {

constexpr std::size_t scratch_allowance = std::size_t{1} << 20U;

std::vector<Row> measure(bf::Queue& queue, const Case& self, const Workload& work) {
  const auto verify = [&](bool ours, const std::string& who) {
    if (work.is_right(ours)) return;
    throw std::runtime_error{
        fmt::format("{} at n = {}: {}'s result is wrong", self.name, self.n, who)};
  };
  const Call reset_if_needed = work.consumes_input ? work.reset : Call{};
  std::vector<Runner> runners{{work.copy}};
  for (const Peer& peer : work.peers) {
    const Call prepare = [&] {
      work.reset();
      if (peer.take_input) peer.take_input();
    };
    prepare();
    peer.run();
    if (peer.give_output) peer.give_output();
    verify(false, peer.name);
    runners.push_back({peer.run, work.consumes_input ? prepare : Call{}});
  }
  work.reset();
  const std::size_t scratch = scratch_of(queue, work.ours);
  runners.push_back({[&] { work.ours(queue); }, reset_if_needed});
  const std::vector<double> times = race(queue, device_time, runners);
  work.reset();
  work.ours(queue);
  verify(true, "Bifold");

  const auto row = [&](const Peer& peer, double peer_us) {
    return Row{self.name + peer.suffix,
               self.n,
               times.back(),
               peer.name,
               peer_us,
               times.front(),
               scratch,
               work.scratch_allowed + scratch_allowance};
  };
  if (work.peers.empty()) return {row({}, 0)};
  std::vector<Row> rows;
  for (std::size_t i = 0; i < work.peers.size(); ++i) {
    if (!rows.empty() && rows.back().peer == work.peers[i].name) {
      rows.back().peer_us = std::min(rows.back().peer_us, times[1 + i]);
      continue;
    }
    rows.push_back(row(work.peers[i], times[1 + i]));
  }
  return rows;
}

}  // namespace bench
