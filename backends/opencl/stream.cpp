#include <array>

#include "backends/opencl/exit.hpp"
#include "backends/opencl/objects.hpp"
#include "hal/bits.hpp"

namespace bifold::backend {
namespace {

namespace compute = boost::compute;

// Beyond this much unread host data, a large upload waits for the device instead of copying more.
constexpr std::size_t max_staged_bytes = std::size_t{16} << 20U;
constexpr std::size_t small_upload_bytes = std::size_t{64} << 10U;

compute::command_queue make_queue(const Context& context, cl_command_queue_properties properties) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue =
      clCreateCommandQueue(context.context.get(), context.device, properties, &status);
  check(status, "clCreateCommandQueue");
  return compute::command_queue{queue, false};
}

bool has_finished(const compute::event& event) {
  cl_int status = CL_COMPLETE;
  check(clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                       nullptr),
        "clGetEventInfo");
  if (status < 0) fail(status, "queued work");
  return status == CL_COMPLETE;
}

// The caller holds the stream's mutex.
void drop_finished_uploads(Stream& stream) {
  while (!stream.uploads.empty() && has_finished(stream.uploads.front().done)) {
    stream.upload_bytes -= stream.uploads.front().bytes.size();
    stream.uploads.pop_front();
  }
}

cl_ulong end_time(const Marker& marker) {
  cl_ulong nanoseconds = 0;
  check(clGetEventProfilingInfo(marker.event.get(), CL_PROFILING_COMMAND_END, sizeof nanoseconds,
                                &nanoseconds, nullptr),
        "clGetEventProfilingInfo");
  return nanoseconds;
}

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY;
}

cl_int make_resident(const Context& context, cl_mem buffer) {
  const compute::command_queue queue = make_queue(context, 0);
  const cl_int status = clEnqueueMigrateMemObjects(
      queue.get(), 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
  return status == CL_SUCCESS ? clFinish(queue.get()) : status;
}

}  // namespace

Handle<Stream> make_stream(const Handle<Context>& context, bool timing) {
  auto stream = std::make_shared<Stream>();
  stream->context = context;
  stream->queue = make_queue(*context, timing ? CL_QUEUE_PROFILING_ENABLE : 0);
  if (context->quirks.compiles_during_exit) finish_before_exit(stream);
  return stream;
}

void finish(Stream& stream) {
  check(clFinish(stream.queue.get()), "clFinish");
  const std::scoped_lock lock{stream.uploads_mutex};
  drop_finished_uploads(stream);
}

Handle<Marker> record(Stream& stream) {
  auto marker = std::make_shared<Marker>();
  check(clEnqueueMarkerWithWaitList(stream.queue.get(), 0, nullptr, &marker->event.get()),
        "clEnqueueMarkerWithWaitList");
  // Unflushed work need never start, and then neither polling nor another queue would see it end.
  check(clFlush(stream.queue.get()), "clFlush");
  return marker;
}

bool is_done(const Marker& marker) { return has_finished(marker.event); }

void wait(const Marker& marker) {
  check(clWaitForEvents(1, &marker.event.get()), "clWaitForEvents");
}

void wait_on_device(Stream& stream, const Marker& marker) {
  check(clEnqueueBarrierWithWaitList(stream.queue.get(), 1, &marker.event.get(), nullptr),
        "clEnqueueBarrierWithWaitList");
}

std::chrono::duration<double> elapsed(const Marker& start, const Marker& stop) {
  return std::chrono::nanoseconds{static_cast<cl_long>(end_time(stop) - end_time(start))};
}

Handle<Memory> allocate(const Handle<Context>& context, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem raw = clCreateBuffer(context->context.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
  auto memory = std::make_shared<Memory>(Memory{compute::buffer{raw, false}});
  if (status == CL_SUCCESS && context->quirks.allocates_late) status = make_resident(*context, raw);
  if (is_out_of_memory(status)) return nullptr;
  check(status, "clCreateBuffer");
  return memory;
}

void upload(Stream& stream, std::span<const std::byte> from, Address to) {
  const auto write = [&](const std::byte* bytes, cl_event* done) {
    return clEnqueueWriteBuffer(stream.queue.get(), to.memory->buffer.get(),
                                done == nullptr ? CL_TRUE : CL_FALSE, to.offset, from.size(), bytes,
                                0, nullptr, done);
  };
  std::unique_lock lock{stream.uploads_mutex};
  drop_finished_uploads(stream);
  if (from.size() > small_upload_bytes && stream.upload_bytes + from.size() > max_staged_bytes) {
    lock.unlock();
    check(write(from.data(), nullptr), "clEnqueueWriteBuffer");
    return;
  }
  Stream::Upload& staged =
      stream.uploads.emplace_back(Stream::Upload{{from.begin(), from.end()}, {}});
  const cl_int status = write(staged.bytes.data(), &staged.done.get());
  if (status != CL_SUCCESS) stream.uploads.pop_back();
  check(status, "clEnqueueWriteBuffer");
  stream.upload_bytes += from.size();
}

void download(Stream& stream, Address from, std::span<std::byte> to) {
  check(clEnqueueReadBuffer(stream.queue.get(), from.memory->buffer.get(), CL_TRUE, from.offset,
                            to.size(), to.data(), 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
}

void copy(Stream& stream, Address from, Address to, std::size_t bytes) {
  check(clEnqueueCopyBuffer(stream.queue.get(), from.memory->buffer.get(), to.memory->buffer.get(),
                            from.offset, to.offset, bytes, 0, nullptr, nullptr),
        "clEnqueueCopyBuffer");
}

void set_bytes(Stream& stream, Address to, std::byte value, std::size_t bytes) {
  // Drivers store one pattern at a time, so the widest that fits is the fastest.
  std::array<std::byte, 16> pattern{};
  pattern.fill(value);
  check(clEnqueueFillBuffer(stream.queue.get(), to.memory->buffer.get(), pattern.data(),
                            detail::lowest_bit(to.offset | bytes | pattern.size()), to.offset,
                            bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
}

}  // namespace bifold::backend
