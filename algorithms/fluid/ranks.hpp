#pragma once

// What a fluid does differently if its particles are split over ranks. This class is the case of
// one process, and algorithms/distributed/fluid/ overrides it for several.
//
// Each rank steps its own particles, and has a copy of everything else: the clock, the walls and
// the bodies. Whatever is summed or compared over particles passes through here, so those copies
// keep the same bits. All ranks make each virtual call, within `together`.

#include <bifold/exact_sum.hpp>
#include <bifold/geometry.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "algorithms/fluid/model.hpp"

namespace bifold::detail {

class FluidSolver;

/// The points that a rank samples, as in fluid_samples.kernel.
struct OwnRegion {
  Box3f bounds{{-float_infinity, -float_infinity, -float_infinity},
               {float_infinity, float_infinity, float_infinity}};
  Point3f origin{}, period{};  ///< The period is 0 along an axis that does not repeat.
};

class FluidRanks {
 public:
  FluidRanks() = default;
  FluidRanks(const FluidRanks&) = delete;
  FluidRanks& operator=(const FluidRanks&) = delete;
  virtual ~FluidRanks() = default;

  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  [[nodiscard]] bool is_first() const noexcept { return rank_ == 0; }

  /// As of the last sort.
  [[nodiscard]] const OwnRegion& region() const noexcept { return region_; }

  /// Runs a public call's work. What it throws on one rank, or leaves as a fault, all ranks throw.
  virtual void together(std::string_view call, Queue& queue, const std::function<void()>& work);

  /// Throws InvalidArgument unless all ranks are in that call, with the same `terms`.
  virtual void agree(std::string_view call, std::span<const std::byte> terms);

  /// The same for points on the device.
  virtual void agree_on_points(std::string_view call, Queue& queue,
                               const Span<const Point3f>& points);

  // On the host.

  /// Each rank's number.
  virtual std::vector<std::uint64_t> from_each(std::uint64_t number);
  double greatest(double number);
  std::uint64_t sum(std::uint64_t number);

  /// Gives every rank the first one's bytes.
  virtual void broadcast(std::span<std::byte> bytes);

  /// Gives the first rank the bytes of all, joined, and the others none.
  virtual std::vector<std::byte> gather(std::vector<std::byte> bytes);

  // On the device.

  /// Element by element. A NaN wins.
  virtual void minimize(Queue& queue, const Span<float>& numbers);
  virtual void maximize(Queue& queue, const Span<float>& numbers);

  /// For 32-bit words of which each is 0 on all ranks but one.
  virtual void merge(Queue& queue, const Region& words);

  /// As `Accumulator::read`, with the terms of all ranks. A term that every rank has, and not just
  /// the owner of a particle, must be added on the first alone.
  virtual void read_totals(Queue& queue, const Accumulator<float>& sums, const Span<float>& totals);

  /// If the clock has stopped on one rank, stops it on all.
  virtual void share_stop(Queue& queue, const Span<DeviceClock>& clock);

  /// `output[i]` becomes element `ids[i]` of all ranks' `values`, joined.
  virtual void fetch_by_id(Queue& queue, const Region& values, const Span<const std::uint32_t>& ids,
                           const Region& output);

  /// Moves the particles to their ranks, fetches the ghosts, and rebuilds the solver's grid.
  /// Returns the order into which the solver must put its own particles.
  virtual Span<const std::uint32_t> rebuild_grid(Queue& queue, FluidSolver& solver);

  /// Each array has an element for each own particle, and then one for each ghost, which it gets.
  virtual void refresh_ghosts(Queue& queue, std::span<const Region> arrays);

 protected:
  FluidRanks(std::size_t rank, std::size_t count) : rank_{rank}, count_{count} {}

  void set_region(const OwnRegion& region) noexcept { region_ = region; }

 private:
  std::size_t rank_ = 0;
  std::size_t count_ = 1;
  OwnRegion region_;
};

}  // namespace bifold::detail
