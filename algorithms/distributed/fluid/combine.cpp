// What the ranks of a fluid work out together.

#include <bifold/detail/distributed.hpp>
#include <bifold/digest.hpp>
#include <bifold/permute.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <limits>
#include <numeric>
#include <utility>

#include "algorithms/distributed/fluid/split_fluid.hpp"
#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/support/record.hpp"

namespace bifold::detail {
namespace {

/// The greatest key is the extreme's, or a NaN's.
struct ExtremeKeys {
  static constexpr u32 sign = 1U << 31U;
  static constexpr u32 infinity = 0x7f800000;
  static constexpr u64 nan_key = u64{1} << 32U;

  bool least;

  [[nodiscard]] u64 key_of(float number) const {
    const u32 bits = std::bit_cast<u32>(number) ^ (least ? sign : 0);
    if ((bits & ~sign) > infinity) return nan_key;
    return (bits & sign) != 0 ? ~bits : bits | sign;
  }

  [[nodiscard]] float value_of(u64 key) const {
    if (key == nan_key) return std::numeric_limits<float>::quiet_NaN();
    const auto bits = static_cast<u32>(key);
    return std::bit_cast<float>(((bits & sign) != 0 ? bits ^ sign : ~bits) ^ (least ? sign : 0));
  }
};

}  // namespace

void SplitFluid::together(std::string_view call, Queue& queue, const std::function<void()>& work) {
  const std::string_view outer = std::exchange(call_, call);
  try {
    collective_->together([&] {
      if (Access::state(queue).capture() != nullptr)
        refuse_fluid(call, "on several ranks this call waits, and so cannot be captured");
      work();
      queue.finish();
    });
  } catch (...) {
    call_ = outer;
    throw;
  }
  call_ = outer;
}

Network& SplitFluid::meet(std::string_view point, std::size_t size) {
  collective_->agree(call_, cat(point, " ", size));
  return collective_->network();
}

void SplitFluid::agree(std::string_view call, std::span<const std::byte> terms) {
  collective_->agree(call, cat(fingerprint(fingerprint(""), terms)));
}

void SplitFluid::agree_on_points(std::string_view call, Queue& queue,
                                 const Span<const Point3f>& points) {
  const OnBehalfOf asking{Caller::library};
  collective_->agree(call, cat(points.size(), " ", bifold::digest(queue, points)));
}

std::vector<std::uint64_t> SplitFluid::from_each(std::uint64_t number) {
  std::vector<u64> all(count());
  all[rank()] = number;
  meet("from_each").sum(all);
  return all;
}

void SplitFluid::broadcast(std::span<std::byte> bytes) {
  meet("broadcast", bytes.size()).broadcast(bytes, 0);
}

std::vector<std::byte> SplitFluid::gather(std::vector<std::byte> bytes) {
  const std::vector<u64> sizes = from_each(bytes.size());
  if (is_first()) bytes.resize(std::reduce(sizes.begin(), sizes.end()));
  Network& network = meet("gather");
  if (!is_first()) {
    network.pass(bytes, 0, {}, 0);
    return {};
  }
  for (std::size_t from = 1, at = sizes[0]; from < count(); at += sizes[from++])
    network.pass({}, 0, std::span{bytes}.subspan(at, sizes[from]), from);
  return bytes;
}

void SplitFluid::take_extremes(Queue& queue, const Span<float>& numbers, bool least) {
  const ExtremeKeys order{least};
  std::vector<float> values = to_host(queue, numbers);
  std::vector<u64> keys(values.size());
  std::ranges::transform(values, keys.begin(), [&](float value) { return order.key_of(value); });
  meet(least ? "minimize" : "maximize", keys.size()).maximize(keys);
  std::ranges::transform(keys, values.begin(), [&](u64 key) { return order.value_of(key); });
  bifold::upload(queue, values, numbers);
}

void SplitFluid::minimize(Queue& queue, const Span<float>& numbers) {
  take_extremes(queue, numbers, true);
}

void SplitFluid::maximize(Queue& queue, const Span<float>& numbers) {
  take_extremes(queue, numbers, false);
}

void SplitFluid::merge(Queue& queue, const Region& words) {
  constexpr std::size_t most_in_a_sum = std::size_t{1} << 20U;
  std::vector<u64> pairs((words.bytes() + sizeof(u64) - 1) / sizeof(u64));
  const std::span bytes = std::as_writable_bytes(std::span{pairs}).first(words.bytes());
  download(queue, words, bytes);
  Network& network = meet("merge", pairs.size());
  for (std::size_t at = 0; at < pairs.size(); at += most_in_a_sum)
    network.sum(std::span{pairs}.subspan(at, std::min(most_in_a_sum, pairs.size() - at)));
  upload(queue, bytes, words);
}

void SplitFluid::read_totals(Queue& queue, const Accumulator<float>& sums,
                             const Span<float>& totals) {
  const SumCells& own = AccumulatorAccess::cells(sums);
  const SumCells all{scratch_span<std::byte>(queue, own.memory.size()), own.count, own.range};
  bifold::copy(queue, own.memory, all.memory);
  all_reduce_across(queue, *collective_, type_of<float>, all);
  read_accumulator(queue, type_of<float>, all, SpanAccess::region(totals));
}

// Of the ranks' faults, all throw the one with the lowest index, as one device would.
void SplitFluid::share_stop(Queue& queue, const Span<DeviceClock>& clock) {
  DeviceClock now;
  std::exception_ptr fault;
  u64 urgency = 0;
  try {
    now = to_host(queue, clock).front();
  } catch (const KernelFault& raised) {
    fault = std::current_exception();
    urgency = ~raised.index();
    now = to_host(queue, clock).front();
  }
  std::array<u64, 2> all{now.stopped, urgency};
  meet("share_stop").maximize(all);
  const auto [any_stopped, most_urgent] = all;
  if (any_stopped != 0) {
    now.stopped = 1;
    bifold::upload(queue, std::span{&now, 1}, clock);
  }
  if (most_urgent == 0) return;
  if (urgency == most_urgent) std::rethrow_exception(fault);
  meet("fault");
}

void SplitFluid::fetch_by_id(Queue& queue, const Region& values,
                             const Span<const std::uint32_t>& ids, const Region& output) {
  std::vector<u64> starts = from_each(values.count);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), u64{0});
  std::vector<u32> places = to_host(queue, ids);
  std::vector<u32> holders;
  for (u32& place : places) {
    const auto start = std::ranges::upper_bound(starts, place) - 1;
    holders.push_back(static_cast<u32>(start - starts.begin()));
    place -= static_cast<u32>(*start);
  }
  const std::shared_ptr<const Route> route =
      plan_route(queue, *collective_, SpanAccess::region(to_device(queue, holders).span()));
  const Span<u32> asked_for = scratch_span<u32>(queue, arriving(*route, Way::forward));
  travel(queue, *collective_, *route, Way::forward,
         SpanAccess::region(to_device(queue, places).span()),
         [&] { return SpanAccess::region(asked_for); });
  const Scratch replies{queue, asked_for.size(), values.element_size};
  FluidRanks::fetch_by_id(queue, values, asked_for, replies.region());
  travel(queue, *collective_, *route, Way::backward, replies.region(), [&] { return output; });
}

}  // namespace bifold::detail
