#pragma once

// The contract's opaque types, as objects of the CUDA runtime.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>

#include "hal/contract.hpp"

namespace bifold::backend {

[[noreturn]] void fail(cudaError_t status, std::string_view call);

inline void check(cudaError_t status, std::string_view call) {
  if (status != cudaSuccess) fail(status, call);
}

/// Passes on a status that is an answer rather than a failure, and takes it off the thread's last
/// error, where the caller's own CUDA code would trip over it.
inline cudaError_t expect(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
  return status;
}

/// Failures are dropped: at exit the runtime may have gone first, and taken the object with it.
template <auto Destroy>
struct Destroyer {
  void operator()(auto* object) const noexcept { expect(Destroy(object)); }
};

template <class Pointer, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<Destroy>>;

struct Context {
  int ordinal = 0;
  unsigned architecture = 0;
};

struct Stream {
  Context context;
  cudaStream_t native = nullptr;
  Owned<cudaStream_t, cudaStreamDestroy> owned;  ///< Null if it is the caller's.
  bool timing = false;
};

struct Marker {
  Owned<cudaEvent_t, cudaEventDestroy> event;
};

struct Memory {
  std::byte* start = nullptr;
  Owned<std::byte*, cudaFree> owned;  ///< Null if it is the caller's.
};

inline std::byte* pointer_to(Address address) noexcept {
  return address.memory == nullptr ? nullptr : address.memory->start + address.offset;
}

/// Makes a device current for a scope, and then gives the caller's back.
class OnDevice {
 public:
  explicit OnDevice(const Context& context) : ordinal_{context.ordinal} {
    check(cudaGetDevice(&previous_), "cudaGetDevice");
    if (previous_ != ordinal_) check(cudaSetDevice(ordinal_), "cudaSetDevice");
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (previous_ != ordinal_) expect(cudaSetDevice(previous_));
  }

 private:
  int ordinal_;
  int previous_ = 0;
};

}  // namespace bifold::backend
