#pragma once

#include <bifold/device.hpp>

#include "backends/common/scan.hpp"
#include "backends/common/sort.hpp"

namespace bifold::backend {

/// What `BIFOLD_PRIMITIVES` asks for.
enum class Preference { own, vendor, portable, cpu };

/// Read once. Throws InvalidArgument for a value that is none of these.
Preference preference();

/// Kernels in which no group waits for another, and so are right on any device.
struct PlainKernels {
  void (*scan)(Queue& queue, const ScanCall& call);
  void (*sort)(Queue& queue, const SortCall& call);
};

/// The backend's kernels for CPUs; null if it has no such devices.
const PlainKernels* cpu_kernels() noexcept;

/// Null on NVIDIA GPUs: they alone are known to keep running a group that others wait for.
const PlainKernels* plain_kernels_for(const Device& device);

}  // namespace bifold::backend
