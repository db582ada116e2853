#include "backends/cuda/objects.hpp"

namespace bifold::backend {

Handle<Stream> make_stream(const Handle<Context>& context, bool timing) {
  const OnDevice scope{*context};
  auto made = std::make_shared<Stream>(Stream{*context, nullptr, nullptr, timing});
  check(cudaStreamCreateWithFlags(&made->native, cudaStreamNonBlocking), "cudaStreamCreate");
  made->owned = {made->native, {*context}};
  return made;
}

std::uint64_t identity(const Stream& stream) {
  const OnDevice scope{stream.context};
  unsigned long long id = 0;
  check(cudaStreamGetId(stream.native, &id), "cudaStreamGetId");
  return id;
}

bool has_timing(const Stream& stream) { return stream.timing; }

void finish(Stream& stream) {
  const OnDevice scope{stream.context};
  check(cudaStreamSynchronize(stream.native), "cudaStreamSynchronize");
}

Handle<NativeEvent> record(Stream& stream) {
  const OnDevice scope{stream.context};
  auto event = std::make_shared<NativeEvent>();
  cudaEvent_t native = nullptr;
  check(
      cudaEventCreateWithFlags(&native, stream.timing ? cudaEventDefault : cudaEventDisableTiming),
      "cudaEventCreate");
  event->native = {native, {stream.context}};
  check(cudaEventRecord(native, stream.native), "cudaEventRecord");
  return event;
}

bool is_done(const NativeEvent& event) {
  const OnDevice scope{event.context()};
  const cudaError_t status = cudaEventQuery(event.native.get());
  if (status == cudaErrorNotReady) return false;
  check(status, "cudaEventQuery");
  return true;
}

void wait(const NativeEvent& event) {
  const OnDevice scope{event.context()};
  check(cudaEventSynchronize(event.native.get()), "cudaEventSynchronize");
}

void wait_on_device(Stream& stream, const NativeEvent& event) {
  const OnDevice scope{stream.context};
  check(cudaStreamWaitEvent(stream.native, event.native.get()), "cudaStreamWaitEvent");
}

std::chrono::duration<double> elapsed(const NativeEvent& start, const NativeEvent& stop) {
  const OnDevice scope{start.context()};
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.native.get(), stop.native.get()),
        "cudaEventElapsedTime");
  return std::chrono::duration<float, std::milli>{milliseconds};
}

// CUDA's waits report every failure themselves.
void throw_if_failed(Stream& /*stream*/) {}
void throw_if_failed(const NativeEvent& /*event*/) {}

}  // namespace bifold::backend
