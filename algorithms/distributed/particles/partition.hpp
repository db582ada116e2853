#pragma once

#include <bifold/detail/distributed_particles.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "algorithms/distributed/particles/bisection.hpp"
#include "algorithms/distributed/particles/programs.hpp"

namespace bifold::detail {

struct PartitionState {
  PartitionSpace space;
  Bisection bisection;
  Buffer<std::byte> table;  ///< As in partition.kernel.
  std::size_t own_rank = 0;
  std::size_t serial = 0;

  /// A rank's box, which along a periodic axis ends with the domain.
  [[nodiscard]] PartitionBox clipped_region(std::size_t rank) const;

  /// In the points' precision.
  [[nodiscard]] std::vector<std::byte> as_reals(std::span<const double> numbers) const;

  /// Throws InvalidArgument.
  void check_points(const Checks& check, const PointNumbers& points) const;

  [[nodiscard]] const KernelState& kernel(const Queue& queue, std::string_view name) const;

  /// For the kernels that go over the points with the whole table.
  template <class... Args>
  void launch(Queue& queue, std::string_view name, const PointNumbers& points,
              const Args&... args) const {
    run(queue, kernel(queue, name), points.count(), points.numbers, points.stride,
        static_cast<std::uint32_t>(points.count()), SpanAccess::region(table.span()),
        static_cast<std::uint32_t>(bisection.regions.size()), static_cast<std::uint32_t>(own_rank),
        args...);
  }
};

}  // namespace bifold::detail
