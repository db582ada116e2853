#include "backends/common/vendor.hpp"

#include <algorithm>
#include <span>

#include "backends/cuda/cub.hpp"
#include "backends/cuda/objects.hpp"
#include "hal/queue_state.hpp"

namespace bifold::backend::vendor {
namespace {

using detail::Kind;
using detail::Region;
using detail::Scratch;

std::byte* pointer(const Region& region) { return pointer_to(address_of(region)); }

cub_calls::Fold as_cub(const detail::Fold& fold) {
  std::uint64_t seed = 0;
  std::ranges::copy(fold.seed, std::as_writable_bytes(std::span{&seed, 1}).begin());
  return {fold.type.size, fold.type.kind == Kind::signed_integer, fold.op, seed,
          fold.seed == fold.identity};
}

// Asks `call` for its scratch, then runs it. False if CUB was not built for this GPU, or is too old
// for the call.
template <class Call>
bool submit(Queue& queue, std::initializer_list<Region> regions, const Call& call) {
  detail::QueueState& state = detail::Access::state(queue);
  const Stream& stream = state.timeline()->stream();
  const OnDevice scope{stream.context};
  cub_calls::Launch launch{stream.native};
  static_cast<void>(cudaGetLastError());  // CUB would take the caller's for its own
  const cudaError_t status = expect(call(launch));
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
      status == cudaErrorUnsupportedPtxVersion || status == cudaErrorNotSupported) {
    return false;
  }
  check(status, "CUB");

  const Scratch scratch{queue, std::max<std::size_t>(launch.scratch_bytes, 1), 1};
  launch.scratch = pointer(scratch.region());
  state.submit({scratch.region()}, [&](Stream&) {
    state.submit(regions, [&](Stream&) { check(call(launch), "CUB"); });
  });
  return true;
}

}  // namespace

bool scan(Queue& queue, const detail::Fold& fold, bool inclusive, const Region& input,
          const Region& output) {
  return submit(queue, {input, output}, [&](cub_calls::Launch& launch) {
    return cub_calls::scan(launch, as_cub(fold), inclusive, pointer(input), pointer(output),
                           input.count);
  });
}

bool reduce(Queue& queue, const detail::Fold& fold, const Region& input, const Region& result) {
  return submit(queue, {input, result}, [&](cub_calls::Launch& launch) {
    return cub_calls::reduce(launch, as_cub(fold), pointer(input), pointer(result), input.count);
  });
}

bool sort(Queue& queue, const SortCall& call) {
  if (call.key.kind == Kind::floating || call.descending ||
      (call.values && !is_made_of_words(*call.values))) {
    return false;
  }
  const Region values = call.values.value_or(Region{});
  const Scratch spare_keys{queue, call.keys.count, call.keys.element_size};
  const Scratch spare_values{queue, values.count, values.element_size};
  cub_calls::Sort sort{.width = call.key.size,
                       .is_signed = call.key.kind == Kind::signed_integer,
                       .begin_bit = static_cast<int>(call.begin_bit),
                       .end_bit = static_cast<int>(call.end_bit),
                       .count = call.keys.count,
                       .keys = pointer(call.keys),
                       .spare_keys = pointer(spare_keys.region()),
                       .values = pointer(values),
                       .spare_values = pointer(spare_values.region())};
  if (!submit(queue, {call.keys, values, spare_keys.region(), spare_values.region()},
              [&](cub_calls::Launch& launch) { return cub_calls::sort(launch, sort); })) {
    return false;
  }
  if (sort.ended_in_spare) {
    detail::copy(queue, spare_keys.region(), call.keys);
    detail::copy(queue, spare_values.region(), values);
  }
  return true;
}

}  // namespace bifold::backend::vendor
