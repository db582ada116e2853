#include "algorithms/distributed/all_to_all.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "hal/memory/start_transfer.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t message_bytes = std::size_t{2} << 20U;

// One message each way is with MPI, while the device fills or empties the other.
constexpr std::size_t staged_messages = 4;

/// Each rank's elements, as bytes.
std::vector<Region> bytes_by_rank(const ElementsByRank& by_rank) {
  std::vector<Region> parts;
  std::size_t offset = by_rank.elements.offset;
  for (const std::uint64_t count : *by_rank.counts) {
    parts.push_back({by_rank.elements.allocation, offset, count * by_rank.elements.element_size});
    offset += parts.back().count;
  }
  return parts;
}

Region message_at(const Region& bytes, std::size_t first) {
  return first < bytes.count ? slice(bytes, first, std::min(message_bytes, bytes.count - first))
                             : Region{};
}

/// One message sent and one received, either of which may be empty.
struct Exchange {
  Region out;
  std::size_t to;
  Region in;
  std::size_t from;
};

// Every rank takes its exchanges in the same order, by distance and then by offset, so they cannot
// deadlock. Ranks that have nothing for each other exchange no message.
std::vector<Exchange> exchanges_of(const std::vector<Region>& out, const std::vector<Region>& in,
                                   std::size_t rank) {
  std::vector<Exchange> exchanges;
  const std::size_t size = out.size();
  for (std::size_t distance = 1; distance < size; ++distance) {
    const std::size_t to = (rank + distance) % size;
    const std::size_t from = (rank + size - distance) % size;
    for (std::size_t at = 0; at < std::max(out[to].count, in[from].count); at += message_bytes)
      exchanges.push_back({message_at(out[to], at), to, message_at(in[from], at), from});
  }
  return exchanges;
}

std::vector<Network::Message> messages_in(std::span<std::byte> bytes,
                                          const ElementsByRank& by_rank) {
  std::vector<Network::Message> messages;
  for (std::size_t rank = 0; rank < by_rank.counts->size(); ++rank) {
    const std::size_t size = (*by_rank.counts)[rank] * by_rank.elements.element_size;
    if (size != 0) messages.push_back({bytes.first(size), rank});
    bytes = bytes.subspan(size);
  }
  return messages;
}

}  // namespace

std::span<std::byte> staging_for(const Queue& queue, Collective& collective,
                                 std::size_t at_once_bytes) {
  if (collective.size() == 1) return {};
  const std::size_t bytes = std::max(staged_messages * message_bytes, std::bit_ceil(at_once_bytes));
  return collective.staging(queue.device(), bytes).first(bytes);
}

void all_to_all(Queue& queue, Collective& collective, std::span<std::byte> staging,
                const ElementsByRank& out, const ElementsByRank& in) {
  const std::vector<Region> sent = bytes_by_rank(out);
  const std::vector<Region> received = bytes_by_rank(in);
  const std::vector<Exchange> exchanges = exchanges_of(sent, received, collective.rank());
  const auto send_buffer = [&](std::size_t i) {
    return staging.subspan(i % 2 * message_bytes, exchanges[i].out.count);
  };
  const auto receive_buffer = [&](std::size_t i) {
    return staging.subspan((2 + (i % 2)) * message_bytes, exchanges[i].in.count);
  };

  // The queue is in order, so a download that is done follows the upload from two exchanges before.
  std::array<Event, 2> downloaded;
  const auto stage = [&](std::size_t i) {
    if (i >= exchanges.size()) return;
    start_download(queue, exchanges[i].out, send_buffer(i));
    downloaded[i % 2] = mark(queue);
  };
  collective.attempt([&] {
    stage(0);
    copy(queue, sent[collective.rank()], received[collective.rank()]);
  });
  for (std::size_t i = 0; i < exchanges.size(); ++i) {
    collective.attempt([&] {
      stage(i + 1);
      downloaded[i % 2].wait();
    });
    collective.network().pass(send_buffer(i), exchanges[i].to, receive_buffer(i),
                              exchanges[i].from);
    collective.attempt([&] { start_upload(queue, receive_buffer(i), exchanges[i].in); });
  }
  collective.attempt([&] { queue.finish(); });
}

void all_to_all_at_once(Queue& queue, Collective& collective, std::span<std::byte> staging,
                        const ElementsByRank& out, const ElementsByRank& in) {
  const std::span<std::byte> sent = staging.first(out.elements.bytes());
  const std::span<std::byte> received = staging.subspan(sent.size(), in.elements.bytes());
  collective.attempt([&] { download(queue, out.elements, sent); });
  collective.network().pass_all(messages_in(sent, out), messages_in(received, in));
  collective.attempt([&] {
    start_upload(queue, received, in.elements);
    queue.finish();
  });
}

}  // namespace bifold::detail
