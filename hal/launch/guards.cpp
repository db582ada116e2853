#include "hal/launch/guards.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <tuple>

#include "hal/launch/debug_programs.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/device_state.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/runtime/watch/hash.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t guard_size = std::size_t{64} << 10U;  // the most that uploads with no wait
constexpr std::size_t kept_alignment = 16;

// The value that the atomic changes whenever it could change any. Without a sign, that holds for
// operands from 0 to the largest signed integer.
std::uint64_t identity_of(AtomicOperation operation, PointerUse::Sign sign, std::size_t size) {
  const std::uint64_t sign_bit = std::uint64_t{1} << ((8 * size) - 1);
  if (operation == AtomicOperation::min)
    return sign == PointerUse::Sign::is_unsigned ? ~std::uint64_t{0} : sign_bit - 1;
  if (operation == AtomicOperation::max) return sign == PointerUse::Sign::is_signed ? sign_bit : 0;
  return operation == AtomicOperation::bit_and ? ~std::uint64_t{0} : 0;
}

// No one value serves both a minimum and a maximum, so a span's atomics take turns by launch.
void suit_to_atomics(std::vector<std::byte>& element, const Region& span, const PointerUse& use,
                     std::size_t launch) {
  const AtomicOperation operation =
      *std::next(use.atomics.begin(), static_cast<std::ptrdiff_t>(launch % use.atomics.size()));
  const ScalarPlaces places = scalars_in(span);
  const bool is_cast_to_integers = std::ranges::all_of(places, &ScalarPlace::is_float);
  for (const ScalarPlace& place : places) {
    if (place.is_float && !is_cast_to_integers) continue;
    const std::uint64_t identity = identity_of(operation, use.sign, place.size);
    std::ranges::copy(bytes_of(identity).first(place.size), element.begin() + place.offset);
  }
}

// An element that a stray write is sure to change. Its floats are signalling NaNs, which any
// arithmetic quietens, even `x *= 1`. `salt` keeps a copy from another span's guard from matching.
std::vector<std::byte> guard_element(const Region& span, std::size_t salt, const PointerUse* use,
                                     std::size_t launch) {
  const std::uint64_t low = 0x80U + salt;
  std::vector<std::byte> element(span.element_size, static_cast<std::byte>(low));
  for (const ScalarPlace& place : scalars_in(span)) {
    if (!place.is_float) continue;
    const std::uint64_t nan = place.size == 2   ? 0x7d00U
                              : place.size == 4 ? 0x7fa5a500U
                                                : 0x7ff5a5a5a5a5a500U;
    std::ranges::copy(bytes_of(nan | low).first(place.size), element.begin() + place.offset);
  }
  if (use != nullptr && !use->atomics.empty()) suit_to_atomics(element, span, *use, launch);
  return element;
}

// `phase` is the place of the guard's first byte within an element.
void fill_guard(Queue& queue, const Region& guard, const std::vector<std::byte>& element,
                std::size_t phase) {
  std::vector<std::byte> bytes(guard.count);
  for (std::byte& byte : bytes) {
    byte = element[phase];
    if (++phase == element.size()) phase = 0;
  }
  upload(queue, bytes, guard);
}

Region as_bytes(const Region& region) { return {region.allocation, region.offset, region.bytes()}; }

void note_unguarded(std::string_view kernel, std::string_view span) {
  static std::atomic_flag noted;
  if (noted.test_and_set()) return;
  std::fputs(cat("bifold: BIFOLD_CHECK: ", kernel, ": there is no room to copy `", span,
                 "`, so such spans go unchecked\n")
                 .c_str(),
             stderr);
}

}  // namespace

GuardedSpans::GuardedSpans(Queue& queue, std::string_view kernel,
                           std::span<const SpanParameter> spans, PointerUses& uses)
    : queue_{&queue},
      kernel_{kernel},
      guard_bytes_{check_mode() == CheckMode::guarded ? guard_size : 0},
      launch_{uses.launches++},
      turn_{Access::state(queue.device()).guarded_launches()} {
  std::vector<Member> members;
  std::vector<Member> empty;  // those that need not arrive as null pointers
  for (const auto& [name, region, is_writable] : spans) {
    const auto found = uses.by_name.find(name);
    const PointerUse* use = found == uses.by_name.end() ? nullptr : &found->second;
    if (region->count != 0) {
      members.push_back({name, region, *region, is_writable, use, location_of(*region)});
    } else if (guard_bytes_ != 0 && use != nullptr && !use->may_be_tested) {
      empty.push_back({name, region, *region, is_writable, use, {}});
    }
  }
  std::ranges::stable_sort(members, {}, [](const Member& member) {
    return std::tuple{member.start.space, member.start.offset};
  });
  for (const Member& member : members) {
    if (clusters_.empty() || clusters_.back().members.front().start.space != member.start.space ||
        clusters_.back().end <= member.start.offset) {
      clusters_.emplace_back();
    }
    clusters_.back().members.push_back(member);
    clusters_.back().end = std::max(clusters_.back().end, member.end());
  }
  for (const Member& member : empty) clusters_.push_back({{member}});
  if (guard_bytes_ != 0) {
    std::erase_if(clusters_, [](const Cluster& cluster) {
      return std::ranges::none_of(cluster.members, &Member::is_writable);
    });
  }

  const OnBehalfOf untimed{Caller::library};
  for (Cluster& cluster : clusters_) relocate(cluster);
  std::erase_if(clusters_, [](const Cluster& cluster) { return !cluster.before; });
}

void GuardedSpans::relocate(Cluster& cluster) {
  QueueState& state = Access::state(*queue_);
  const Member& first = cluster.members.front();
  const std::size_t front = guard_bytes_ + (first.original.offset % kept_alignment);
  const std::size_t back = front + (cluster.end - first.start.offset);
  cluster.bytes = back + guard_bytes_;
  try {
    cluster.after = allocate_uncounted(state, cluster.bytes);
    cluster.before = allocate_uncounted(state, cluster.bytes);
  } catch (const OutOfMemory&) {
    cluster.after.reset();
    return note_unguarded(kernel_, first.name);
  }

  const Region all{cluster.after.get(), 0, cluster.bytes};
  const auto salt = static_cast<std::size_t>(&cluster - clusters_.data());
  // Of spans that start or end together, the guard suits one that takes atomics.
  const auto element_beside = [&](auto is_at_edge) {
    const Member* chosen = &*std::ranges::find_if(cluster.members, is_at_edge);
    for (const Member& member : cluster.members) {
      if (is_at_edge(member) && member.use != nullptr && !member.use->atomics.empty())
        chosen = &member;
    }
    return guard_element(chosen->original, salt, chosen->use, launch_);
  };
  const std::vector<std::byte> leading = element_beside(
      [&](const Member& member) { return member.start.offset == first.start.offset; });
  const std::vector<std::byte> trailing =
      element_beside([&](const Member& member) { return member.end() == cluster.end; });
  const std::size_t size = leading.size();
  fill_guard(*queue_, slice(all, front - guard_bytes_, guard_bytes_), leading,
             (size - (guard_bytes_ % size)) % size);
  fill_guard(*queue_, slice(all, back, guard_bytes_), trailing, 0);

  for (const Member& member : cluster.members) {
    member.argument->allocation = cluster.after.get();
    member.argument->offset = front + (member.start.offset - first.start.offset);
    if (member.original.count == 0) {
      member.argument->count = 1;  // or it would be passed as null
      continue;
    }
    // Two queues' atomics on one span would otherwise each start from the old values.
    if (member.is_writable) member.original.allocation->follow_guarded_launch(*state.timeline());
    copy(*queue_, as_bytes(member.original), as_bytes(*member.argument));
  }
  copy(*queue_, all, {cluster.before.get(), 0, cluster.bytes});
}

void GuardedSpans::write_back() {
  const OnBehalfOf untimed{Caller::library};
  for (const Cluster& cluster : clusters_) {
    for (const Member& member : cluster.members) {
      if (!member.is_writable) continue;
      check_guards(cluster, member);
      if (member.original.count == 0) continue;
      const Region after = as_bytes(*member.argument);
      run(*queue_, internal_program(*queue_, GuardsVariant{}).kernel("write_back"), after.count,
          Region{cluster.before.get(), after.offset, after.count}, after, after.count,
          member.original);
      member.original.allocation->note_guarded_launch(*Access::state(*queue_).timeline());
    }
  }
}

// A span's guards reach to the next writable span. They may lie in one that is only read.
void GuardedSpans::check_guards(const Cluster& cluster, const Member& member) {
  Region span = *member.argument;
  span.count = member.original.count;
  const std::size_t end = span.offset + span.bytes();
  std::size_t low = span.offset - guard_bytes_;
  std::size_t high = end + guard_bytes_;
  for (const Member& other : cluster.members) {
    if (!other.is_writable) continue;
    const std::size_t other_start = other.argument->offset;
    const std::size_t other_end = other_start + other.original.bytes();
    if (other_start < span.offset) low = std::max(low, std::min(other_end, span.offset));
    if (other_end > end) high = std::min(high, std::max(other_start, end));
  }

  const auto check = [&](std::size_t offset, std::size_t bytes, std::size_t first,
                         const std::string& message) {
    if (bytes == 0) return;
    const std::uint32_t counts_back = offset < span.offset ? 1 : 0;
    run(*queue_, internal_program(*queue_, GuardsVariant{}).kernel("check_guard"), bytes,
        Region{cluster.before.get(), offset, bytes}, Region{cluster.after.get(), offset, bytes},
        bytes, span.element_size, first, counts_back, FaultArgument{message, kernel_});
  };
  check(
      end, high - end, span.count,
      cat("wrote past the end of `", member.name, "`, which has ", counted(span.count, "element")));
  check(low, span.offset - low, 1,
        cat("wrote before the start of `", member.name, "`, from which the index counts back"));
}

}  // namespace bifold::detail
