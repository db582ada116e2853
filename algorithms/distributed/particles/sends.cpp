#include "algorithms/distributed/particles/sends.hpp"

#include <bifold/reduce.hpp>
#include <bifold/scan.hpp>
#include <bifold/sort.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "algorithms/distributed/all_to_all.hpp"
#include "algorithms/distributed/particles/programs.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

// As in records.kernel.
struct RecordColumn {
  u64 element_size, record_words, first_word, is_aligned;
};

}  // namespace

template <>
inline constexpr std::string_view dialect_name<RecordColumn> = "RecordColumn";

namespace {

std::size_t words_of(const Region& array) { return (array.element_size + 3) / 4; }

/// Arrays whose elements share a record.
struct Batch {
  std::span<const Region> arrays;
  std::size_t record_words = 0;

  template <class Visit>
  void for_each_column(const Visit& visit) const {
    std::size_t first = 0;
    for (const Region& array : arrays) {
      const bool is_aligned = array.count != 0 && word_size(array) >= sizeof(u32);
      visit(array, RecordColumn{array.element_size, record_words, first, is_aligned ? 1U : 0U});
      first += words_of(array);
    }
  }
};

// They depend only on what all ranks know.
std::vector<Batch> batches_of(std::span<const Region> arrays, const Transfer& transfer) {
  std::vector<Batch> batches;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const std::size_t words = words_of(arrays[i]);
    if (batches.empty() ||
        (batches.back().record_words + words) * sizeof(u32) * transfer.sends->busiest >
            transfer.most_in_batch)
      batches.push_back({arrays.subspan(i, 0)});
    Batch& batch = batches.back();
    batch = {{batch.arrays.data(), batch.arrays.size() + 1}, batch.record_words + words};
  }
  return batches;
}

std::vector<Region> checked_arrays(const Checks& check, const Transfer& transfer,
                                   std::span<const ParticleArray> arrays) {
  check.on_device({"the plan", SpanAccess::region(transfer.sends->order)});
  const auto name_of = [](std::size_t i) { return cat("array ", i); };
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Region& elements = arrays[i].elements;
    check.on_device({name_of(i), elements});
    if (const std::size_t wanted = arrays[i].with_room ? transfer.given : transfer.room;
        elements.count != wanted) {
      check.refuse(name_of(i), " holds ", counted(elements.count, "element"), ", but must hold ",
                   wanted);
    }
  }
  std::vector<Region> roomy;
  for (const auto& [elements, with_room] : arrays) {
    const Region array = with_room ? with_room(transfer.room) : elements;
    for (std::size_t i = 0; i < roomy.size(); ++i)
      check.disjoint({name_of(roomy.size()), array}, {name_of(i), roomy[i]});
    roomy.push_back(array);
  }
  return roomy;
}

/// The memory in which batches travel, and their way through it.
class Transport {
 public:
  Transport(Queue& queue, Collective& collective, const Transfer& transfer,
            std::span<const Batch> batches)
      : transfer_{&transfer},
        sends_{transfer.sends},
        program_{&internal_program(queue, RecordsVariant{})} {
    std::size_t widest = 0;
    std::size_t widest_at_once = 0;
    for (const Batch& batch : batches) {
      widest = std::max(widest, batch.record_words);
      if (goes_at_once(batch)) widest_at_once = std::max(widest_at_once, batch.record_words);
    }
    const std::size_t records = sends_->order.size() + sends_->arrivals;
    words_ = drifting_scratch(queue, records * widest);
    staging_ = staging_for(queue, collective, records * widest_at_once * sizeof(u32));
  }

  void pack(Queue& queue, const Batch& batch) const {
    const std::size_t count = sends_->order.size();
    const auto kernel =
        program_->kernel<Span<const u8>, RecordColumn, Span<const u32>, u64, Span<u32>>(
            "pack_records");
    batch.for_each_column([&](const Region& array, const RecordColumn& column) {
      kernel(queue, count * words_of(array), typed_span<const u8>(array), column, sends_->order,
             count, typed_span<u32>(outgoing(batch)));
    });
  }

  void deliver(Queue& queue, Collective& collective, const Batch& batch) const {
    const auto way = goes_at_once(batch) ? all_to_all_at_once : all_to_all;
    way(queue, collective, staging_, {outgoing(batch), &sends_->sent},
        {incoming(batch), &sends_->received});
  }

  void unpack(Queue& queue, const Batch& batch) const {
    const Placement& placement = transfer_->placement;
    const std::size_t moves = std::max(sends_->arrivals, placement.targets.size());
    const auto kernel =
        program_->kernel<Span<const u32>, RecordColumn, u64, Span<const u32>, u64, u64, Span<u8>>(
            "unpack_records");
    batch.for_each_column([&](const Region& array, const RecordColumn& column) {
      kernel(queue, moves * words_of(array), typed_span<const u32>(incoming(batch)), column,
             sends_->arrivals, placement.targets, moves, placement.end, typed_span<u8>(array));
    });
  }

 private:
  [[nodiscard]] bool goes_at_once(const Batch& batch) const {
    return batch.record_words * sizeof(u32) * sends_->busiest <= transfer_->most_in_batch;
  }

  [[nodiscard]] Region records_at(const Batch& batch, std::size_t first, std::size_t count) const {
    const std::size_t size = batch.record_words * sizeof(u32);
    return {SpanAccess::region(words_).allocation, first * size, count, size};
  }
  [[nodiscard]] Region outgoing(const Batch& batch) const {
    return records_at(batch, 0, sends_->order.size());
  }
  [[nodiscard]] Region incoming(const Batch& batch) const {
    return records_at(batch, sends_->order.size(), sends_->arrivals);
  }

  const Transfer* transfer_;
  const Sends* sends_;
  const InternalProgram* program_;
  Span<u32> words_;
  std::span<std::byte> staging_;
};

}  // namespace

Span<std::uint32_t> drifting_scratch(Queue& queue, std::size_t count) {
  constexpr std::size_t least_step = 4096;
  const std::size_t room = round_up(count, std::max(least_step, std::bit_floor(count) / 4));
  return scratch_span<u32>(queue, room).subspan(0, count);
}

SendList list_sends(const Checks& check, Queue& queue, std::size_t count, std::size_t most_each,
                    const FindSends& find) {
  const Span<u32> offsets = drifting_scratch(queue, count + 2);
  const Span<u32> results = offsets.subspan(count);
  bifold::fill(queue, results, no_stray);
  find(SpanAccess::region(offsets), {}, {});
  if ((count * most_each) >> 32U != 0 &&
      bifold::reduce<u64>(queue, offsets.subspan(0, count)) >> 32U != 0)
    check.refuse("this rank would send 2^32 ghosts or more; use a smaller radius");
  bifold::exclusive_scan(queue, offsets.subspan(0, count + 1), offsets.subspan(0, count + 1));
  const std::vector<u32> found = to_host(queue, results);

  SendList list{offsets, drifting_scratch(queue, found[0]), drifting_scratch(queue, found[0]),
                found[1]};
  if (!list.order.empty()) {
    find(SpanAccess::region(offsets), SpanAccess::region(list.destinations),
         SpanAccess::region(list.order));
  }
  return list;
}

void Sends::take(Queue& queue, const SendList& list, std::size_t ranks) {
  order = list.order;
  sent.assign(ranks, 0);
  if (order.empty()) return;
  bifold::sort_by_key(queue, list.destinations, order,
                      {.end_bit = static_cast<int>(std::bit_width(ranks))});
  const Span<u32> ends = scratch_span<u32>(queue, ranks);
  bifold::fill(queue, ends, 0U);
  internal_program(queue, RecordsVariant{})
      .kernel<Span<const u32>, u32, Span<u32>>("find_ends")(queue, order.size(), list.destinations,
                                                            order.size(), ends);
  u32 start = 0;
  std::ranges::transform(to_host(queue, ends), sent.begin(),
                         [&](u32 end) { return end == 0 ? 0 : end - std::exchange(start, end); });
}

std::size_t Sends::exchange_counts(Collective& collective, std::size_t count) {
  received = collective.network().deal(sent);
  arrivals = std::reduce(received.begin(), received.end());
  serial = collective.next_serial();
  std::array<std::uint64_t, 2> most{order.size() + arrivals,
                                    count + arrivals - std::min(count, order.size())};
  collective.network().maximize(most);
  busiest = most[0];
  return most[1];
}

std::vector<Region> send_arrays(const Checks& name, Queue& queue, Collective& collective,
                                const Transfer& transfer, std::span<const ParticleArray> arrays) {
  std::string terms = cat(transfer.sends->serial);
  for (const ParticleArray& array : arrays) terms += cat(" ", array.elements.element_size);
  std::vector<Region> roomy;
  std::vector<Batch> batches;
  std::optional<Transport> transport;
  attempt_as(name, collective, [&] {
    roomy = checked_arrays(Checks{name.call(), queue}, transfer, arrays);
    if (transfer.sends->busiest != 0) {
      batches = batches_of(roomy, transfer);
      transport.emplace(queue, collective, transfer, batches);
    }
    // A pending fault must not part one batch from the next.
    queue.finish();
  });
  collective.agree(name.call(), terms);
  if (!transport) return roomy;

  for (const Batch& batch : batches) {
    attempt_as(name, collective, [&] { transport->pack(queue, batch); });
    transport->deliver(queue, collective, batch);
    collective.agree(name.call());
    attempt_as(name, collective, [&] { transport->unpack(queue, batch); });
  }
  collective.agree(name.call());
  return roomy;
}

}  // namespace bifold::detail
