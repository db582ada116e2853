#include "algorithms/distributed/all_to_all.hpp"

#include <algorithm>
#include <array>

#include "hal/memory/start_transfer.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t message_bytes = std::size_t{2} << 20U;

// One message each way is with MPI, while the device fills or empties the other.
constexpr std::size_t staged_messages = 4;

/// Each rank's elements, as bytes.
std::vector<Region> bytes_by_rank(const Parcels& parcels) {
  std::vector<Region> parts;
  std::size_t offset = parcels.elements.offset;
  for (const std::uint64_t count : *parcels.counts) {
    parts.push_back({parcels.elements.allocation, offset, count * parcels.elements.element_size});
    offset += parts.back().count;
  }
  return parts;
}

Region message_at(const Region& bytes, std::size_t first) {
  return first < bytes.count ? slice(bytes, first, std::min(message_bytes, bytes.count - first))
                             : Region{};
}

struct Hop {
  Region out;
  std::size_t to;
  Region in;
  std::size_t from;
};

// Every rank takes its hops in the same order, by distance and then by place, so none waits in a
// ring. Ranks that have nothing for each other never meet.
std::vector<Hop> hops_of(const std::vector<Region>& out, const std::vector<Region>& in,
                         std::size_t rank) {
  std::vector<Hop> hops;
  const std::size_t size = out.size();
  for (std::size_t distance = 1; distance < size; ++distance) {
    const std::size_t to = (rank + distance) % size;
    const std::size_t from = (rank + size - distance) % size;
    for (std::size_t at = 0; at < std::max(out[to].count, in[from].count); at += message_bytes)
      hops.push_back({message_at(out[to], at), to, message_at(in[from], at), from});
  }
  return hops;
}

}  // namespace

std::span<std::byte> staging_for(const Queue& queue, Collective& collective) {
  if (collective.size() == 1) return {};
  return collective.staging(queue.device(), staged_messages * message_bytes);
}

void all_to_all(Queue& queue, Collective& collective, std::span<std::byte> staging,
                const Parcels& out, const Parcels& in) {
  const std::vector<Region> leaving = bytes_by_rank(out);
  const std::vector<Region> coming = bytes_by_rank(in);
  const std::vector<Hop> hops = hops_of(leaving, coming, collective.rank());
  const auto outbox = [&](std::size_t i) {
    return staging.subspan(i % 2 * message_bytes, hops[i].out.count);
  };
  const auto inbox = [&](std::size_t i) {
    return staging.subspan((2 + (i % 2)) * message_bytes, hops[i].in.count);
  };

  // The queue is in order, so a download that is done follows the upload from two hops before.
  std::array<Event, 2> downloaded;
  const auto stage = [&](std::size_t i) {
    if (i >= hops.size()) return;
    start_download(queue, hops[i].out, outbox(i));
    downloaded[i % 2] = mark(queue);
  };
  collective.attempt([&] {
    stage(0);
    copy(queue, leaving[collective.rank()], coming[collective.rank()]);
  });
  for (std::size_t i = 0; i < hops.size(); ++i) {
    collective.attempt([&] {
      stage(i + 1);
      downloaded[i % 2].wait();
    });
    collective.network().pass(outbox(i), hops[i].to, inbox(i), hops[i].from);
    collective.attempt([&] { start_upload(queue, inbox(i), hops[i].in); });
  }
  collective.attempt([&] { queue.finish(); });
}

}  // namespace bifold::detail
