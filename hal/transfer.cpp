#include <bifold/transfer.hpp>

#include "hal/checks.hpp"
#include "hal/queue_state.hpp"

namespace bifold::detail {

void upload(Queue& queue, std::span<const std::byte> from, const Region& to) {
  const Checks check{"upload", queue};
  check.on_device({"the destination", to});
  check.same_count({"the destination", to}, "the source", from.size() / to.element_size);
  if (to.count == 0) return;
  Access::state(queue).submit(
      {to}, [&](backend::Stream& stream) { backend::upload(stream, from, address_of(to)); });
}

void download(Queue& queue, const Region& from, std::span<std::byte> to) {
  const Checks check{"download", queue};
  check.on_device({"the source", from});
  check.same_count({"the source", from}, "the destination", to.size() / from.element_size);
  QueueState& state = Access::state(queue);
  if (from.count != 0) {
    state.submit({from},
                 [&](backend::Stream& stream) { backend::download(stream, address_of(from), to); });
  }
  state.finish();
}

void copy(Queue& queue, const Region& from, const Region& to) {
  const Checks check{"copy", queue};
  check.on_device({"the source", from});
  check.on_device({"the destination", to});
  check.same_count({"the destination", to}, "the source", from.count);
  check.disjoint_or_same({"the source", from}, {"the destination", to});
  if (to.count == 0 || (from.allocation == to.allocation && from.offset == to.offset)) return;
  Access::state(queue).submit({from, to}, [&](backend::Stream& stream) {
    backend::copy(stream, address_of(from), address_of(to), to.bytes());
  });
}

}  // namespace bifold::detail
