#pragma once

#include <bifold/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "algorithms/fluid/solver.hpp"

namespace bifold::detail {

/// Brings arrays to the first rank's host in the order of the ids, a piece at a time. It holds
/// until the next sort.
class IdOrder {
 public:
  using Take = std::function<void(std::span<const std::byte>)>;

  /// Waits.
  IdOrder(Queue& queue, const FluidSolver& solver);

  /// `array` has an element for each own particle. Only the first rank's `take` is called.
  void download(Queue& queue, const Region& array, const Take& take) const;

 private:
  const FluidSolver* solver_;
  Buffer<std::uint32_t> order_;
  std::vector<std::uint32_t> ids_;  // of the own particles, ascending
};

}  // namespace bifold::detail
