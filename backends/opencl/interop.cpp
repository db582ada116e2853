#include <bifold/interop/opencl.hpp>

#include "backends/opencl/objects.hpp"
#include "hal/checks.hpp"
#include "hal/queue_state.hpp"

namespace bifold::opencl {

using bifold::detail::Access;

cl_command_queue native_queue(Queue& queue) {
  return Access::state(queue).timeline()->stream().queue.get();
}

NativeSpan detail::native_span(Queue& queue, const bifold::detail::Region& region) {
  bifold::detail::Checks{"native_span", queue}.on_device({"the span", region});
  if (region.count == 0) return {};
  region.allocation->expose_to(Access::state(queue).timeline());
  return {region.allocation->memory().buffer.get(), region.offset};
}

}  // namespace bifold::opencl
