#pragma once

#include <bifold/device.hpp>

#include <cstddef>

namespace cli {

/// Medians by the host's clock. Rates are in GB/s, of 10^9 bytes, and count each byte once.
struct Bandwidth {
  std::size_t bytes = 0;  ///< In each allocation and transfer.
  double driver_allocation_us = 0;
  double pooled_allocation_us = 0;  ///< With the freeing.
  double pinned_to_device = 0;
  double pinned_to_host = 0;
  double pageable_to_device = 0;
  double pageable_to_host = 0;
  double on_device = 0;
};

Bandwidth measure_bandwidth(const bifold::Device& device);

}  // namespace cli
