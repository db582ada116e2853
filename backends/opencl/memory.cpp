#include <array>
#include <bit>

#include "backends/opencl/objects.hpp"
#include "hal/support/bits.hpp"

namespace bifold::backend {
namespace {

namespace compute = boost::compute;

constexpr std::size_t pinned_alignment = 256;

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

/// OpenCL has no call that pins memory, but drivers pin a host buffer for as long as it is mapped.
struct MappedHostBuffer {
  compute::command_queue queue;
  compute::buffer buffer;
  void* start = nullptr;

  MappedHostBuffer() = default;
  MappedHostBuffer(const MappedHostBuffer&) = delete;
  MappedHostBuffer& operator=(const MappedHostBuffer&) = delete;
  ~MappedHostBuffer() {
    if (start == nullptr) return;
    clEnqueueUnmapMemObject(queue.get(), buffer.get(), start, 0, nullptr, nullptr);
    clFinish(queue.get());
  }
};

void write(Stream& stream, std::span<const std::byte> from, Address to, cl_bool waits) {
  submit(stream, "clEnqueueWriteBuffer", [&](cl_event* done) {
    return clEnqueueWriteBuffer(stream.queue.get(), to.memory->buffer.get(), waits, to.offset,
                                from.size(), from.data(), 0, nullptr, done);
  });
}

}  // namespace

Location locate(const Memory& memory) noexcept { return memory.location; }

Handle<Memory> allocate(const Handle<Context>& context, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem raw = clCreateBuffer(context->context.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
  auto memory = detail::make_driver_object<Memory>(
      Memory{compute::buffer{raw, false}, {std::bit_cast<std::uintptr_t>(raw), 0}});
  if (status == CL_SUCCESS && context->quirks.allocates_late) status = make_resident(*context, raw);
  if (is_out_of_memory(status)) return nullptr;
  check(status, "clCreateBuffer");
  return memory;
}

std::shared_ptr<std::byte> allocate_pinned(const Handle<Context>& context, std::size_t bytes) {
  std::size_t room = bytes + pinned_alignment;
  auto pinned = detail::make_driver_object<MappedHostBuffer>();
  pinned->queue = make_queue(*context, 0);
  cl_int status = CL_SUCCESS;
  pinned->buffer = compute::buffer{
      clCreateBuffer(context->context.get(), CL_MEM_ALLOC_HOST_PTR, room, nullptr, &status), false};
  if (status != CL_SUCCESS) return nullptr;
  pinned->start =
      clEnqueueMapBuffer(pinned->queue.get(), pinned->buffer.get(), CL_TRUE,
                         CL_MAP_WRITE_INVALIDATE_REGION, 0, room, 0, nullptr, nullptr, &status);
  void* start = pinned->start;
  if (start == nullptr) return nullptr;
  return {pinned, static_cast<std::byte*>(std::align(pinned_alignment, bytes, start, room))};
}

void upload(Stream& stream, std::span<const std::byte> from, Address to) {
  boost::compute::event done =
      stream.uploads.try_write(stream.queue.get(), from, to.memory->buffer.get(), to.offset);
  if (done.get() == nullptr) return write(stream, from, to, CL_TRUE);
  if (!stream.context->quirks.reports_failures) {
    stream.context->commands->add(std::move(done), "clEnqueueWriteBuffer");
  }
}

void start_upload(Stream& stream, std::span<const std::byte> from, Address to) {
  write(stream, from, to, CL_FALSE);
}

void start_download(Stream& stream, Address from, std::span<std::byte> to) {
  submit(stream, "clEnqueueReadBuffer", [&](cl_event* done) {
    return clEnqueueReadBuffer(stream.queue.get(), from.memory->buffer.get(), CL_FALSE, from.offset,
                               to.size(), to.data(), 0, nullptr, done);
  });
}

void copy(Stream& stream, Address from, Address to, std::size_t bytes) {
  submit(stream, "clEnqueueCopyBuffer", [&](cl_event* done) {
    return clEnqueueCopyBuffer(stream.queue.get(), from.memory->buffer.get(),
                               to.memory->buffer.get(), from.offset, to.offset, bytes, 0, nullptr,
                               done);
  });
}

void set_bytes(Stream& stream, Address to, std::byte value, std::size_t bytes) {
  // Drivers store one pattern at a time, so the widest that fits is the fastest.
  std::array<std::byte, 16> pattern{};
  pattern.fill(value);
  submit(stream, "clEnqueueFillBuffer", [&](cl_event* done) {
    return clEnqueueFillBuffer(stream.queue.get(), to.memory->buffer.get(), pattern.data(),
                               detail::lowest_bit(to.offset | bytes | pattern.size()), to.offset,
                               bytes, 0, nullptr, done);
  });
}

std::byte* map(Stream& stream, Address at, std::size_t bytes, detail::Intent intent) {
  cl_map_flags flags = intent == detail::Intent::read ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE;
  if (intent == detail::Intent::overwrite) flags = CL_MAP_WRITE_INVALIDATE_REGION;
  cl_int status = CL_SUCCESS;
  void* start = clEnqueueMapBuffer(stream.queue.get(), at.memory->buffer.get(), CL_TRUE, flags,
                                   at.offset, bytes, 0, nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer");
  return static_cast<std::byte*>(start);
}

void unmap(Stream& stream, Address at, std::span<std::byte> mapped, detail::Intent /*intent*/) {
  submit(stream, "clEnqueueUnmapMemObject", [&](cl_event* done) {
    return clEnqueueUnmapMemObject(stream.queue.get(), at.memory->buffer.get(), mapped.data(), 0,
                                   nullptr, done);
  });
  finish(stream);
}

}  // namespace bifold::backend
