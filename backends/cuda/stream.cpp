#include "backends/cuda/objects.hpp"

namespace bifold::backend {
namespace {

// The driver copies pageable memory aside before it returns, but reads pinned memory in place.
bool is_pageable(const std::byte* host) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, host), "cudaPointerGetAttributes");
  return attributes.type == cudaMemoryTypeUnregistered;
}

void transfer(Stream& stream, const std::byte* from, std::byte* to, std::size_t bytes,
              cudaMemcpyKind kind) {
  const OnDevice scope{stream.context};
  check(cudaMemcpyAsync(to, from, bytes, kind, stream.stream.get()), "cudaMemcpyAsync");
}

}  // namespace

Handle<Stream> make_stream(const Handle<Context>& context, bool timing) {
  const OnDevice scope{*context};
  auto made = std::make_shared<Stream>(Stream{*context, nullptr, timing});
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  made->stream.reset(stream);
  return made;
}

void finish(Stream& stream) {
  check(cudaStreamSynchronize(stream.stream.get()), "cudaStreamSynchronize");
}

Handle<Marker> record(Stream& stream) {
  const OnDevice scope{stream.context};
  auto marker = std::make_shared<Marker>();
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, stream.timing ? cudaEventDefault : cudaEventDisableTiming),
        "cudaEventCreate");
  marker->event.reset(event);
  check(cudaEventRecord(event, stream.stream.get()), "cudaEventRecord");
  return marker;
}

bool is_done(const Marker& marker) {
  const cudaError_t status = cudaEventQuery(marker.event.get());
  if (status == cudaErrorNotReady) return false;
  check(status, "cudaEventQuery");
  return true;
}

void wait(const Marker& marker) {
  check(cudaEventSynchronize(marker.event.get()), "cudaEventSynchronize");
}

void wait_on_device(Stream& stream, const Marker& marker) {
  check(cudaStreamWaitEvent(stream.stream.get(), marker.event.get()), "cudaStreamWaitEvent");
}

std::chrono::duration<double> elapsed(const Marker& start, const Marker& stop) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.event.get(), stop.event.get()),
        "cudaEventElapsedTime");
  return std::chrono::duration<float, std::milli>{milliseconds};
}

Handle<Memory> allocate(const Handle<Context>& context, std::size_t bytes) {
  const OnDevice scope{*context};
  auto memory = std::make_shared<Memory>();
  void* start = nullptr;
  const cudaError_t status = expect(cudaMalloc(&start, bytes));
  if (status == cudaErrorMemoryAllocation) return nullptr;
  check(status, "cudaMalloc");
  memory->bytes.reset(static_cast<std::byte*>(start));
  return memory;
}

void upload(Stream& stream, std::span<const std::byte> from, Address to) {
  transfer(stream, from.data(), pointer_to(to), from.size(), cudaMemcpyHostToDevice);
  if (!is_pageable(from.data())) finish(stream);
}

void download(Stream& stream, Address from, std::span<std::byte> to) {
  transfer(stream, pointer_to(from), to.data(), to.size(), cudaMemcpyDeviceToHost);
}

void copy(Stream& stream, Address from, Address to, std::size_t bytes) {
  transfer(stream, pointer_to(from), pointer_to(to), bytes, cudaMemcpyDeviceToDevice);
}

void set_bytes(Stream& stream, Address to, std::byte value, std::size_t bytes) {
  const OnDevice scope{stream.context};
  check(cudaMemsetAsync(pointer_to(to), std::to_integer<int>(value), bytes, stream.stream.get()),
        "cudaMemsetAsync");
}

}  // namespace bifold::backend
