#include <bit>
#include <utility>

#include "backends/opencl/exit.hpp"
#include "backends/opencl/objects.hpp"

namespace bifold::backend {
namespace {

cl_ulong end_time(const NativeEvent& event) {
  cl_ulong nanoseconds = 0;
  check(clGetEventProfilingInfo(event.native.get(), CL_PROFILING_COMMAND_END, sizeof nanoseconds,
                                &nanoseconds, nullptr),
        "clGetEventProfilingInfo");
  return nanoseconds;
}

}  // namespace

boost::compute::command_queue make_queue(const Context& context,
                                         cl_command_queue_properties properties) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue =
      clCreateCommandQueue(context.context.get(), context.device, properties, &status);
  check(status, "clCreateCommandQueue");
  return boost::compute::command_queue{queue, false};
}

cl_int execution_status(const boost::compute::event& event) noexcept {
  cl_int status = CL_COMPLETE;
  const cl_int asked = clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                      &status, nullptr);
  return asked == CL_SUCCESS ? status : asked;
}

Stream::Stream(Handle<Context> owner, boost::compute::command_queue native)
    : context{std::move(owner)},
      queue{std::move(native)},
      known_failures{context->commands->thrown()} {}

Stream::~Stream() {
  context->orphaned_uploads->take_over(uploads);
  context->orphaned_uploads->drop_finished();
}

Handle<Stream> make_stream(const Handle<Context>& context, bool timing) {
  auto stream = detail::make_driver_object<Stream>(
      context, make_queue(*context, timing ? CL_QUEUE_PROFILING_ENABLE : 0));
  if (context->quirks.compiles_during_exit) finish_before_exit(stream);
  return stream;
}

std::uint64_t identity(const Stream& stream) {
  return std::bit_cast<std::uint64_t>(stream.queue.get());
}

bool has_timing(const Stream& stream) {
  cl_command_queue_properties properties = 0;
  check(clGetCommandQueueInfo(stream.queue.get(), CL_QUEUE_PROPERTIES, sizeof properties,
                              &properties, nullptr),
        "clGetCommandQueueInfo");
  return (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
}

void finish(Stream& stream) {
  check(clFinish(stream.queue.get()), "clFinish");
  stream.uploads.drop_finished();
}

Handle<NativeEvent> record(Stream& stream) {
  auto event = detail::make_driver_object<NativeEvent>(
      boost::compute::event{}, stream.context->commands, stream.known_failures.load());
  check(clEnqueueMarkerWithWaitList(stream.queue.get(), 0, nullptr, &event->native.get()),
        "clEnqueueMarkerWithWaitList");
  // Unflushed work need never start, and then neither polling nor another queue would see it end.
  check(clFlush(stream.queue.get()), "clFlush");
  return event;
}

// Work that has failed is over too; `throw_if_failed` tells the two apart.
bool is_done(const NativeEvent& event) { return execution_status(event.native) <= CL_COMPLETE; }

void wait(const NativeEvent& event) {
  const cl_int status = clWaitForEvents(1, &event.native.get());
  if (status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) check(status, "clWaitForEvents");
}

void wait_on_device(Stream& stream, const NativeEvent& event) {
  check(clEnqueueBarrierWithWaitList(stream.queue.get(), 1, &event.native.get(), nullptr),
        "clEnqueueBarrierWithWaitList");
}

std::chrono::duration<double> elapsed(const NativeEvent& start, const NativeEvent& stop) {
  return std::chrono::nanoseconds{static_cast<cl_long>(end_time(stop) - end_time(start))};
}

void throw_if_failed(Stream& stream) {
  if (stream.context->quirks.reports_failures) return;
  std::size_t known = stream.known_failures;
  const std::optional<DeviceError> failure = stream.context->commands->failure_beyond(known);
  stream.known_failures = known;
  if (failure) throw FailedCommand{failure->what()};
}

void throw_if_failed(const NativeEvent& event) {
  std::size_t known = event.known_failures;
  if (const auto failure = event.commands->failure_beyond(known))
    throw FailedCommand{failure->what()};
  if (const cl_int status = execution_status(event.native); status < 0) fail(status, "queued work");
}

// OpenCL has no such ranges.
bool has_profiler() { return false; }
void begin_range(const std::string& /*name*/) noexcept {}
void end_range() noexcept {}

}  // namespace bifold::backend
