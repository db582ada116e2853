#include <bifold/mpi_particles.hpp>
#include <bifold/shapes.hpp>

#include "spread.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/particles");

using bf::Point3f;

template <class Point>
auto coordinates_of(const Point& point) {
  return std::bit_cast<std::array<bf::RealOf<Point>, sizeof(Point) / sizeof(bf::RealOf<Point>)>>(
      point);
}

/// At random from 0 to `sides`, on a lattice of that pitch if it is not 0.
template <class Point>
std::vector<Point> cloud(std::size_t count, const Point& sides, f64 pitch = 0) {
  std::mt19937_64 engine{count};
  return tabulated(count, [&](std::size_t) {
    auto at = coordinates_of(sides);
    for (auto& x : at) {
      const f64 anywhere = x * static_cast<f64>(engine() >> 11U) * 0x1p-53;
      x = static_cast<bf::RealOf<Point>>(pitch == 0 ? anywhere
                                                    : pitch * std::floor(anywhere / pitch));
    }
    return std::bit_cast<Point>(at);
  });
}

/// A partition as the host sees it. Its domain starts at the origin.
template <class Point>
struct HostPartition {
  HostPartition(const bf::mpi::BasicPartition<Point>& partition,
                const bf::mpi::BasicPartitionOptions<Point>& options)
      : periods{coordinates_of(options.domain.value_or(bf::BoxOf<Point>{}).high)} {
    for (std::size_t k = 0; k < periods.size(); ++k) {
      if (!options.periodic.at(k)) periods.at(k) = 0;
    }
    for (int each = 0; each < world().size(); ++each) boxes.push_back(partition.region(each));
  }

  [[nodiscard]] f64 image(const Point& point, std::size_t k) const {
    const f64 x = coordinates_of(point).at(k), period = periods.at(k);
    return period == 0 ? x : x - (period * std::floor(x / period));
  }

  /// A point that is not finite stays with its `holder`.
  [[nodiscard]] std::size_t owner(const Point& point, std::size_t holder) const {
    std::vector<std::size_t> found;
    for (std::size_t each = 0; each < boxes.size(); ++each) {
      bool holds = true;
      for (std::size_t k = 0; k < periods.size(); ++k) {
        if (!std::isfinite(image(point, k))) return holder;
        holds = holds && image(point, k) >= coordinates_of(boxes[each].low).at(k) &&
                image(point, k) < coordinates_of(boxes[each].high).at(k);
      }
      if (holds) found.push_back(each);
    }
    if (found.size() != 1) FAIL("a point is in ", found.size(), " regions");
    return found.front();
  }

  /// To this rank's region. It is infinite if that is empty or the point is not finite.
  [[nodiscard]] f64 distance(const Point& point) const {
    f64 squared = 0;
    for (std::size_t k = 0; k < periods.size(); ++k) {
      f64 low = coordinates_of(boxes[rank()].low).at(k),
          high = coordinates_of(boxes[rank()].high).at(k);
      const f64 x = image(point, k), period = periods.at(k);
      if (low >= high || !std::isfinite(x)) return std::numeric_limits<f64>::infinity();
      if (period != 0) std::tie(low, high) = std::pair{std::max(low, 0.0), std::min(high, period)};
      const auto gap = [&](f64 from) { return std::abs(from - std::clamp(from, low, high)); };
      squared += std::pow(std::min({gap(x - period), gap(x), gap(x + period)}), 2);
    }
    return std::sqrt(squared);
  }

  decltype(coordinates_of(Point{})) periods;
  std::vector<bf::BoxOf<Point>> boxes;
};

/// The ids that this rank holds after a migration, in the order that `apply` promises.
template <class Point>
std::vector<u32> after_migration(const HostPartition<Point>& host, const std::vector<Point>& points,
                                 std::vector<u32> own) {
  const std::vector<u32> all = whole(own);
  const std::vector<u32> holders = whole(std::vector(own.size(), static_cast<u32>(rank())));
  std::vector<u32> arrivals;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (holders[i] != rank() && host.owner(points[all[i]], holders[i]) == rank())
      arrivals.push_back(all[i]);
  }
  const auto leaves = [&](u32 id) { return host.owner(points[id], rank()) != rank(); };
  const std::size_t size =
      own.size() - static_cast<std::size_t>(std::ranges::count_if(own, leaves)) + arrivals.size();
  for (std::size_t i = size; i < own.size(); ++i) {
    if (!leaves(own[i])) arrivals.push_back(own[i]);
  }
  own.resize(std::min(size, own.size()));
  auto next = arrivals.begin();
  for (u32& id : own) {
    if (leaves(id)) id = *next++;
  }
  own.insert(own.end(), next, arrivals.end());
  return own;
}

/// Migrates the points from that split and fetches their ghosts. Returns the most on a rank.
template <class Point>
std::size_t check_exchange(const std::vector<Point>& points, const Split& split,
                           bf::RealOf<Point> radius,
                           const bf::mpi::BasicPartitionOptions<Point>& options = {}) {
  bf::Queue queue{device()};
  const std::vector<Record<3>> records = random_values<Record<3>>(points.size());
  std::vector<u32> own = own_part(indices(points.size()), split);
  bf::Buffer<Point> x = bf::to_device(queue, gathered(points, own));
  bf::Buffer<Record<3>> odd = bf::to_device(queue, gathered(records, own));
  bf::Buffer<u32> ids = bf::to_device(queue, own);
  const auto check_arrays = [&](const std::vector<u32>& wanted) {
    check_bits(bf::to_host(queue, ids), wanted);
    check_bits(bf::to_host(queue, x), gathered(points, wanted));
    check_bits(bf::to_host(queue, odd), gathered(records, wanted));
  };

  const bf::mpi::BasicPartition<Point> partition{queue, world(), x, options};
  const HostPartition<Point> host{partition, options};
  bf::Buffer<i32> owners{queue, own.size()};
  partition.owners(queue, x, owners);
  check_bits(bf::to_host(queue, owners), tabulated(own.size(), [&](std::size_t i) {
               return static_cast<i32>(host.owner(points[own[i]], rank()));
             }));

  const bf::mpi::Migration migration{queue, partition, x};
  migration.apply(queue, odd, x, ids);
  CHECK_EQ(own.size() - migration.departures() + migration.arrivals(), migration.size());
  own = after_migration(host, points, own);
  check_arrays(own);
  CHECK_EQ(migration.largest_size(), std::ranges::max(whole(std::vector{own.size()})));
  std::vector<u32> all = whole(own);
  const std::vector<u32> holders = whole(std::vector(own.size(), static_cast<u32>(rank())));

  const bf::mpi::Halo halo{queue, partition, x, radius};
  halo.extend(queue, ids, x, odd);
  const std::vector<u32> got = bf::to_host(queue, ids);
  std::vector<u32> wanted = own;
  const f64 rounding = 1e-6 * std::ranges::max(host.periods);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const f64 distance = host.distance(points[all[i]]);
    const bool came = wanted.size() < got.size() && got[wanted.size()] == all[i];
    if (holders[i] != rank() && distance <= (came ? (1.001 * radius) + rounding : radius))
      wanted.push_back(all[i]);
  }
  check_arrays(wanted);
  CHECK_EQ(halo.own(), own.size());
  CHECK_EQ(halo.ghosts(), wanted.size() - own.size());

  const std::vector<u16> values = random_values<u16>(points.size(), 2);
  Fenced<u16> refreshed{queue,
                        starting_with(gathered(values, own), std::vector<u16>(wanted.size())), 1};
  halo.refresh(queue, refreshed);
  check_bits(refreshed.read(), gathered(values, wanted));
  std::ranges::sort(all);
  check_result(all, indices(points.size()));
  return migration.largest_size();
}

TEST_CASE("particles migrate to the rank whose region holds them, and come back as ghosts") {
  for (const std::size_t size : sizes({0, 1, 3, 500})) {
    std::vector<Point3f> points = cloud<Point3f>(size, {3, 2, 2});
    for (Point3f& point : points) point.y -= 1;
    for (const Split& split : splits(size))
      CHECK_LE(check_exchange(points, split, 0.3F), (size / ranks()) + 2);
  }
}

TEST_CASE("ghosts cross periodic sides, and regions that are thinner than the radius") {
  const bf::mpi::PartitionOptions ring{bf::Box3f{{0, 0, 0}, {4, 1, 1}}, {true, false, true}};
  std::vector<Point3f> points = cloud<Point3f>(300, {12, 1, 2}, 0x1p-6);
  for (Point3f& point : points) point.x -= 4 - 0x1p-7F;
  for (const f32 radius : {0.0F, 0.25F, 1.25F, 100.0F}) {
    check_exchange(points, even_split(points.size()), radius, ring);
    check_exchange(points, even_split(points.size()), radius);
  }
}

TEST_CASE("points that coincide or are not finite are neither lost nor doubled") {
  constexpr f32 far = std::numeric_limits<f32>::infinity();
  std::vector<Point3f> points = cloud<Point3f>(100, {2, 1, 1}, 1);
  check_exchange(points, even_split(points.size()), 1.0F);
  for (std::size_t i = 0; i < points.size(); i += 9)
    points[i].y = i % 2 == 0 ? -far : std::numeric_limits<f32>::quiet_NaN();
  check_exchange(points, even_split(points.size()), 0.5F);
  check_exchange(std::vector(20, Point3f{-0.0F, 1, 2}), even_split(20), 0.5F);
}

TEST_CASE("f64 points in two dimensions are split where floats could not tell them apart") {
  std::vector<bf::Point2d> points = cloud<bf::Point2d>(200, {1e-6, 3e-6});
  for (bf::Point2d& point : points) point.y += 1e3;
  CHECK_LE(check_exchange(points, even_split(points.size()), 2e-7), (200 / ranks()) + 2);
}

TEST_CASE("[slow] [large] a million points are balanced within 3%, from one rank or from all") {
  const std::vector<Point3f> points = cloud<Point3f>(1'000'000, {3, 1, 2});
  for (const Split& split : part_of(splits(points.size()), 0, 2))
    CHECK_LE(check_exchange(points, split, 0.5F), points.size() / ranks() * 103 / 100);
}

TEST_CASE("[two ranks] a rebalance follows the points, and a few strays do not turn a cut") {
  bf::Queue queue{device()};
  std::vector<Point3f> points = cloud<Point3f>(400, {10, 1, 1});
  points[0].y = 1000;
  bf::Buffer<Point3f> x = bf::to_device(queue, own_part(points, even_split(points.size())));
  bf::mpi::Partition partition{queue, world(), x};
  const bf::mpi::Partition earlier = partition;
  CHECK(std::isinf(partition.region(0).high.y));
  for (Point3f& point : points) point.x += 20;
  bf::upload(queue, own_part(points, even_split(points.size())), x);
  partition.rebalance(queue, x);
  CHECK_EQ(bf::mpi::Migration(queue, earlier, x).largest_size(), points.size());
  CHECK_LE(bf::mpi::Migration(queue, partition, x).largest_size(), (points.size() / ranks()) + 2);
}

TEST_CASE("a replay of owners finds the ranks of the points as they are then") {
  bf::Queue queue{device()};
  std::vector<Point3f> points = cloud<Point3f>(100, {3, 1, 1});
  bf::Buffer<Point3f> x = bf::to_device(queue, points);
  const bf::mpi::Partition partition{queue, world(), x};
  bf::Buffer<i32> owners{queue, points.size()};
  const bf::Graph graph = bf::capture(queue, [&] { partition.owners(queue, x, owners); });
  std::ranges::reverse(points);
  bf::upload(queue, points, x);
  graph.replay(queue);
  const HostPartition<Point3f> host{partition, {}};
  check_bits(bf::to_host(queue, owners), tabulated(points.size(), [&](std::size_t i) {
               return static_cast<i32>(host.owner(points[i], rank()));
             }));
}

TEST_CASE("a bad partition, migration or halo is refused on all ranks and changes nothing") {
  bf::Queue queue{device()};
  const std::vector<Point3f> start = own_part(cloud<Point3f>(100, {3, 1, 1}), even_split(100));
  bf::Buffer<Point3f> x = bf::to_device(queue, start);
  const bf::Buffer<u32> count = bf::to_device(queue, std::vector{1U});
  const auto refuses = [&](const std::string& cause, const auto& call) {
    CHECK_REFUSED(bf::InvalidArgument, cause, call());
  };
  using bf::mpi::Halo, bf::mpi::Partition;
  refuses("mpi::Partition: y is periodic, but there is no domain",
          [&] { return Partition{queue, world(), x, {.periodic = {false, true, false}}}; });
  refuses("the domain's x goes from 0 to 0",
          [&] { return Partition{queue, world(), x, {bf::Box3f{}, {true, false, false}}}; });
  refuses("the points are a counted span",
          [&] { return Partition{queue, world(), bf::counted(x, count)}; });

  const Partition partition{queue, world(), x};
  refuses("there is no rank -1", [&] { return partition.region(-1); });
  refuses("mpi::Halo: the radius is -1", [&] { return Halo{queue, partition, x, -1}; });
  const bf::mpi::Migration migration{queue, partition, x};
  bf::Buffer<u8> other{queue, start.size() + (is_last_rank() ? 1 : 0)};
  refuses(from_rank(ranks() - 1) + "mpi::Migration::apply: array 1 holds",
          [&] { migration.apply(queue, x, other); });
  refuses("array 1 and array 0 overlap", [&] { migration.apply(queue, x, x); });
  if (ranks() > 1) {
    refuses("is outside this rank's region", [&] { return Halo{queue, partition, x, 1}; });
    refuses("another rank is in a different call",
            [&] { is_last_rank() ? migration.apply(queue, x) : migration.apply(queue); });
    std::optional<Squeeze> squeeze;
    if (is_last_rank()) squeeze.emplace(0);
    CHECK_REFUSED(bf::OutOfMemory, from_rank(ranks() - 1) + "mpi::Migration::apply",
                  migration.apply(queue, x));
  }
  check_bits(bf::to_host(queue, x), start);

  migration.apply(queue, x);
  const Halo halo{queue, partition, x, 1};
  bf::Buffer<u8> too_long{queue, halo.own() + halo.ghosts() + 1};
  refuses("mpi::Halo::refresh: array 0 holds", [&] { halo.refresh(queue, too_long); });
  refuses("mpi::Halo::extend: array 1 holds", [&] { halo.extend(queue, x, too_long); });
  CHECK_EQ(x.size(), halo.own());
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
