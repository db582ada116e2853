#include <bifold/error.hpp>

#include <bit>
#include <new>

#include "backends/cuda/objects.hpp"
#include "hal/support/text.hpp"

namespace bifold::backend {
namespace {

constexpr std::align_val_t mapping_alignment{256};

struct MappingDeleter {
  void operator()(std::byte* bytes) const noexcept { ::operator delete(bytes, mapping_alignment); }
};
using MappedBytes = std::unique_ptr<std::byte, MappingDeleter>;

// The driver copies pageable memory aside before it returns, but reads pinned memory in place.
bool is_pageable(const Stream& stream, const std::byte* host) {
  const OnDevice scope{stream.context};
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, host), "cudaPointerGetAttributes");
  return attributes.type == cudaMemoryTypeUnregistered;
}

void transfer(Stream& stream, const std::byte* from, std::byte* to, std::size_t bytes,
              cudaMemcpyKind kind) {
  const OnDevice scope{stream.context};
  check(cudaMemcpyAsync(to, from, bytes, kind, stream.native), "cudaMemcpyAsync");
}

}  // namespace

Location locate(const Memory& memory) noexcept {
  return {0, std::bit_cast<std::size_t>(memory.start)};
}

Handle<Memory> allocate(const Handle<Context>& context, std::size_t bytes) {
  const OnDevice scope{*context};
  auto memory = std::make_shared<Memory>();
  void* start = nullptr;
  const cudaError_t status = expect(cudaMalloc(&start, bytes));
  if (status == cudaErrorMemoryAllocation) return nullptr;
  check(status, "cudaMalloc");
  memory->start = static_cast<std::byte*>(start);
  memory->owned = {memory->start, {*context}};
  return memory;
}

std::shared_ptr<std::byte> allocate_pinned(const Handle<Context>& context, std::size_t bytes) {
  const OnDevice scope{*context};
  void* start = nullptr;
  if (expect(cudaHostAlloc(&start, bytes, cudaHostAllocPortable)) != cudaSuccess) return nullptr;
  return {static_cast<std::byte*>(start), Destroyer<cudaFreeHost>{*context}};
}

void upload(Stream& stream, std::span<const std::byte> from, Address to) {
  start_upload(stream, from, to);
  if (stream.context.reads_pageable_memory || !is_pageable(stream, from.data())) finish(stream);
}

void start_upload(Stream& stream, std::span<const std::byte> from, Address to) {
  transfer(stream, from.data(), pointer_to(to), from.size(), cudaMemcpyHostToDevice);
}

void start_download(Stream& stream, Address from, std::span<std::byte> to) {
  transfer(stream, pointer_to(from), to.data(), to.size(), cudaMemcpyDeviceToHost);
}

void copy(Stream& stream, Address from, Address to, std::size_t bytes) {
  transfer(stream, pointer_to(from), pointer_to(to), bytes, cudaMemcpyDeviceToDevice);
}

void set_bytes(Stream& stream, Address to, std::byte value, std::size_t bytes) {
  const OnDevice scope{stream.context};
  check(cudaMemsetAsync(pointer_to(to), std::to_integer<int>(value), bytes, stream.native),
        "cudaMemsetAsync");
}

// A copy in pageable memory: pinning it would cost more than one transfer saves.
std::byte* map(Stream& stream, Address at, std::size_t bytes, detail::Intent intent) {
  MappedBytes host{static_cast<std::byte*>(::operator new(bytes, mapping_alignment, std::nothrow))};
  if (!host) throw OutOfMemory{detail::cat("cannot allocate ", bytes, " bytes on the host")};
  if (intent != detail::Intent::overwrite) start_download(stream, at, {host.get(), bytes});
  finish(stream);
  return host.release();
}

void unmap(Stream& stream, Address at, std::span<std::byte> mapped, detail::Intent intent) {
  const MappedBytes host{mapped.data()};
  if (intent == detail::Intent::read) return;
  start_upload(stream, mapped, at);
  finish(stream);
}

}  // namespace bifold::backend
