#include <bifold/interop/cuda.hpp>

#include "backends/cuda/objects.hpp"
#include "hal/checks.hpp"
#include "hal/queue_state.hpp"

namespace bifold::cuda {

using bifold::detail::Access;

cudaStream_t native_stream(Queue& queue) {
  return Access::state(queue).timeline()->stream().stream.get();
}

std::byte* detail::device_pointer(Queue& queue, const bifold::detail::Region& region) {
  bifold::detail::Checks{"device_pointer", queue}.on_device({"the span", region});
  if (region.count != 0) region.allocation->expose_to(Access::state(queue).timeline());
  return backend::pointer_to(address_of(region));
}

}  // namespace bifold::cuda
