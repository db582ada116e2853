#include "small_step.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <stdexcept>

#include "cases.hpp"
#include "kernels.hpp"

namespace bench {
namespace {

using Word = std::uint32_t;
using Words = bf::Span<Word>;

constexpr int checked_steps = 20;
constexpr int timed_steps = 10'000;

class Stepper {
 public:
  explicit Stepper(const bf::Program& program)
      : bin_{program.kernel<Words, Words, Words, Word, Word>("bin")},
        count_{program.kernel<Words, Words, Word>("count")},
        fill_{program.kernel<Words, Words, Words, Words, Words, bf::Span<float>, Word>("fill")},
        integrate_{program.kernel<Words, Words, bf::Span<float>, bf::Length>("integrate")} {}

  void step(bf::Queue& queue, Swarm& s) const {
    const std::size_t n = s.positions.size();
    const Words entries = s.counts.subspan(0, 1);
    const Words runs = s.counts.subspan(1);
    bin_(queue, n, s.positions, s.cells, s.order, s.cell_bits, n);
    bf::sort_by_key(queue, s.cells, s.order, {.end_bit = s.cell_bits});
    count_(queue, n, s.cells, s.starts, n);
    bf::exclusive_scan(queue, s.starts, s.starts, {.total = entries});
    fill_(queue, n, s.positions, s.cells, s.order, s.starts, s.owners, s.pulls, n);
    bf::reduce_by_key(queue, bf::counted(s.owners, entries), s.pulls, s.run_owners, s.forces, runs);
    integrate_(queue, n, s.positions, s.run_owners, s.forces, {n, runs});
  }

 private:
  bf::Kernel<Words, Words, Words, Word, Word> bin_;
  bf::Kernel<Words, Words, Word> count_;
  bf::Kernel<Words, Words, Words, Words, Words, bf::Span<float>, Word> fill_;
  bf::Kernel<Words, Words, bf::Span<float>, bf::Length> integrate_;
};

std::vector<Word> after_a_step(const std::vector<Word>& positions, int cell_bits) {
  const auto cell_of = [&](Word particle) { return positions[particle] >> (32 - cell_bits); };
  std::vector<Word> order(positions.size());
  std::iota(order.begin(), order.end(), 0U);
  std::stable_sort(order.begin(), order.end(),
                   [&](Word a, Word b) { return cell_of(a) < cell_of(b); });
  std::vector<Word> next = positions;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Word own = order[i];
    next[own] += (own * 0x9e3779b9U) >> 8U;
    for (std::size_t k = i; k < std::min(i + most_entries_each, order.size()); ++k) {
      if (cell_of(order[k]) != cell_of(own)) break;
      next[own] +=
          static_cast<Word>(static_cast<std::int32_t>(positions[order[k]] - positions[own]) >> 10);
    }
  }
  return next;
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error{"small_step: " + otherwise};
}

}  // namespace

Swarm::Swarm(bf::Queue& queue, const std::vector<Word>& start)
    : cell_bits{std::countr_zero(start.size() / particles_in_a_cell)},
      positions{bf::to_device(queue, start)},
      cells{queue, start.size()},
      order{queue, start.size()},
      starts{queue, start.size()},
      owners{queue, most_entries_each * start.size()},
      run_owners{queue, start.size()},
      counts{queue, 2},
      pulls{queue, owners.size()},
      forces{queue, start.size()} {}

std::vector<Row> small_step_case(bf::Queue& queue, const Case& self) {
  std::vector<Word> wanted(self.n);
  std::ranges::generate(wanted, [engine = std::mt19937{std::random_device{}()}]() mutable {
    return static_cast<Word>(engine());
  });
  Swarm ours{queue, wanted};
  Swarm theirs{queue, wanted};
  for (int i = 0; i < checked_steps; ++i) wanted = after_a_step(wanted, ours.cell_bits);

  const bf::Device& device = queue.device();
  const auto time_steps = [&](const std::string& who, const Swarm& swarm, const Call& step) {
    for (int i = 0; i < checked_steps; ++i) step();
    require(bf::to_host(queue, swarm.positions) == wanted, who + "'s positions are wrong");
    const bf::MemoryUsage before = device.memory_usage();
    const double time = time_to_finish(queue, [&] {
      for (int i = 0; i < timed_steps; ++i) step();
    });
    const bf::MemoryUsage after = device.memory_usage();
    require(after.driver_allocations == before.driver_allocations,
            who + " allocated from the driver");
    require(after.used_bytes == before.used_bytes && after.cached_bytes == before.cached_bytes,
            who + "'s memory grew");
    return time / timed_steps;
  };

  const Stepper stepper{bf::Program{device, kernels::small_step}};
  Row row;
  row.name = self.name;
  row.n = self.n;
  row.bifold_us = time_steps("Bifold", ours, [&] { stepper.step(queue, ours); });
  for (const Peer& peer : small_step_peers(queue, theirs)) {
    row.peer = peer.name;
    row.peer_us = time_steps(peer.name, theirs, peer.run);
    require(bf::to_host(queue, ours.positions) == bf::to_host(queue, theirs.positions),
            "the two sides end in different positions");
  }
  return {row};
}

}  // namespace bench
