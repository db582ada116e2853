#pragma once

#include <bifold/buffer.hpp>
#include <bifold/detail/distributed_particles.hpp>
#include <bifold/geometry.hpp>
#include <bifold/mpi.hpp>
#include <bifold/neighbors.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>

// Particles that are split over ranks by space; link `bifold::mpi`. As in <bifold/mpi.hpp>, all
// ranks make each call that takes a queue, it waits, and an error on one is thrown on all. Points
// are any that a NeighborGrid takes, but not counted spans, and fewer than 2^30 on a rank. The
// three classes are cheap shared handles.
namespace bifold::mpi {

template <class Point>
struct BasicPartitionOptions {
  /// As a grid's. The domain matters only along the periodic axes, where points may lie in any
  /// image.
  std::optional<BoxOf<Point>> domain = {};
  std::array<bool, detail::Space<Point>::dimensions> periodic = {};
};

using PartitionOptions = BasicPartitionOptions<Point3f>;

/// All of space, cut into a box for each rank by recursive coordinate bisection.
template <class Point>
class BasicPartition {
 public:
  using Options = BasicPartitionOptions<Point>;

  /// The boxes get about equal shares of the ranks' points, wherever those are now. Throws
  /// InvalidArgument for a periodic axis with no domain, or one that is empty or not finite.
  BasicPartition(Queue& queue, const Communicator& ranks, const BasicPointSpan<Point>& points,
                 const Options& options = {})
      : ranks_{ranks}, space_{space_of(options)} {
    rebalance(queue, points);
  }

  BasicPartition(const BasicPartition&) = default;
  BasicPartition& operator=(const BasicPartition&) = default;
  ~BasicPartition() = default;

  /// Cuts anew for these points. A cut keeps its axis unless another is clearly better, so that few
  /// particles need to migrate. Copies of the handle keep the old boxes.
  void rebalance(Queue& queue, const BasicPointSpan<Point>& points) {
    state_ = detail::partition_space(queue, detail::collective_of(ranks_), space_,
                                     numbers_of(points), state_.get());
  }

  /// A rank's box, which includes its low sides and not its high ones. The outer sides are
  /// infinite. Throws InvalidArgument if there is no such rank.
  [[nodiscard]] BoxOf<Point> region(int rank) const {
    const detail::PartitionBox box = detail::region_of(*state_, rank);
    return {point_from(box.low), point_from(box.high)};
  }

  /// Writes the rank whose box holds each point, or this rank for a point that is not finite. It is
  /// local, and does not wait. Throws InvalidArgument if the sizes differ.
  void owners(Queue& queue, const BasicPointSpan<Point>& points,
              const Span<std::int32_t>& output) const {
    detail::find_owners(queue, *state_, numbers_of(points), output);
  }

 private:
  friend class Migration;
  friend class Halo;

  using Real = RealOf<Point>;
  static constexpr std::size_t dimensions = detail::Space<Point>::dimensions;

  static detail::PointNumbers numbers_of(const BasicPointSpan<Point>& points) noexcept {
    return detail::PointNumbers{detail::GridAccess::packed(points)};
  }

  static Point point_from(const std::array<double, 3>& numbers) noexcept {
    Point point{};
    point.x = static_cast<Real>(numbers[0]);
    point.y = static_cast<Real>(numbers[1]);
    if constexpr (dimensions == 3) point.z = static_cast<Real>(numbers[2]);
    return point;
  }

  static std::array<double, 3> numbers_in(const Point& point) noexcept {
    std::array<double, 3> numbers{point.x, point.y, 0};
    if constexpr (dimensions == 3) numbers[2] = point.z;
    return numbers;
  }

  static detail::PartitionSpace space_of(const Options& options) {
    const auto [low, high] = options.domain.value_or(BoxOf<Point>{});
    detail::PartitionSpace space{
        dimensions, sizeof(Real), options.domain.has_value(), {numbers_in(low), numbers_in(high)}};
    std::ranges::copy(options.periodic, space.periodic.begin());
    return space;
  }

  Communicator ranks_;
  detail::PartitionSpace space_;
  std::shared_ptr<const detail::PartitionState> state_;
};

using Partition = BasicPartition<Point3f>;

/// The way of each particle to the rank whose box holds it. Only those that change ranks are sent.
class Migration {
 public:
  /// Moves nothing yet. A point that is not finite stays on its rank.
  template <class Point>
  Migration(Queue& queue, const BasicPartition<Point>& partition,
            const std::type_identity_t<BasicPointSpan<Point>>& points)
      : ranks_{partition.ranks_},
        plan_{detail::plan_migration(queue, detail::collective_of(ranks_), *partition.state_,
                                     partition.numbers_of(points))} {}

  Migration(const Migration&) = default;
  Migration& operator=(const Migration&) = default;
  ~Migration() = default;

  /// How many particles leave this rank, how many come, and how many it then has.
  [[nodiscard]] std::size_t departures() const noexcept { return counts().departures; }
  [[nodiscard]] std::size_t arrivals() const noexcept { return counts().arrivals; }
  [[nodiscard]] std::size_t size() const noexcept { return counts().after(); }

  /// The most that any rank then has. Rebalance when it is well above the mean.
  [[nodiscard]] std::size_t largest_size() const noexcept { return counts().most; }

  /// Takes buffers with an element for each of the points, and leaves `size()` in each. Arrivals
  /// come by rank and then by index. They fill the gaps in turn, and then follow the last element;
  /// gaps that remain are filled by the elements past `size()`, in turn. A buffer may move, as in
  /// `resize`. Throws InvalidArgument for a wrong size, or a buffer given twice. After an error
  /// the elements are as they were, unless a device itself has failed.
  template <Storable... T>
  void apply(Queue& queue, Buffer<T>&... arrays) const {
    detail::migrate(
        queue, detail::collective_of(ranks_), *plan_,
        std::array<detail::ParticleArray, sizeof...(T)>{detail::growable(queue, arrays)...});
    (arrays.resize(queue, size()), ...);
  }

 private:
  [[nodiscard]] const detail::MigrationCounts& counts() const noexcept {
    return detail::counts_of(*plan_);
  }

  Communicator ranks_;
  std::shared_ptr<const detail::MigrationPlan> plan_;
};

/// This rank's ghosts: copies of the other ranks' particles that are within a radius of its box, by
/// the nearest image. They come by rank and then by index, once each, with their own coordinates.
class Halo {
 public:
  /// Sends no array yet. To allow for a grid's rounding, it may take in points that are further out
  /// by a thousandth of the radius and a few last places of a periodic domain. Throws
  /// InvalidArgument if the radius is negative or not finite, or if a finite point is outside this
  /// rank's box: migrate first.
  template <class Point>
  Halo(Queue& queue, const BasicPartition<Point>& partition,
       const std::type_identity_t<BasicPointSpan<Point>>& points, RealOf<Point> radius)
      : ranks_{partition.ranks_},
        plan_{detail::plan_halo(queue, detail::collective_of(ranks_), *partition.state_,
                                partition.numbers_of(points), radius)} {}

  Halo(const Halo&) = default;
  Halo& operator=(const Halo&) = default;
  ~Halo() = default;

  /// The number of this rank's points, and of its ghosts.
  [[nodiscard]] std::size_t own() const noexcept { return detail::counts_of(*plan_).own; }
  [[nodiscard]] std::size_t ghosts() const noexcept { return detail::counts_of(*plan_).ghosts; }

  /// Takes buffers of `own()` elements, and appends the ghosts' to each. A buffer may move, as in
  /// `resize`. Throws InvalidArgument for a wrong size, or a buffer given twice.
  template <Storable... T>
  void extend(Queue& queue, Buffer<T>&... arrays) const {
    fetch<sizeof...(T)>(queue, {detail::growable(queue, arrays)...});
    (arrays.resize(queue, own() + ghosts()), ...);
  }

  /// Takes arrays of `own() + ghosts()` elements, and writes the ghosts' anew. Arrays given
  /// together travel together. Throws InvalidArgument for a wrong size, or arrays that overlap.
  template <WritableDeviceRange... Arrays>
  void refresh(Queue& queue, Arrays&&... arrays) const {
    fetch<sizeof...(Arrays)>(queue, {detail::ParticleArray{detail::elements_of(arrays)}...});
  }

 private:
  template <std::size_t Count>
  void fetch(Queue& queue, const std::array<detail::ParticleArray, Count>& arrays) const {
    detail::fetch_ghosts(queue, detail::collective_of(ranks_), *plan_, arrays);
  }

  Communicator ranks_;
  std::shared_ptr<const detail::HaloPlan> plan_;
};

}  // namespace bifold::mpi
