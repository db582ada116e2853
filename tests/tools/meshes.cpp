// Every query, on each mesh in $BIFOLD_TEST_DATA/mesh, against brute force in doubles.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <bifold/bvh.hpp>
#include <bifold/bvh_queries.hpp>
#include <bifold/signed_distance.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <random>
#include <set>

#include "conformance/spatial/bvh_brute_force.hpp"
#include "conformance/spatial/winding_brute_force.hpp"
#include "mesh.hpp"

namespace {

namespace bf = bifold;
using namespace conformance::bvh;

constexpr std::size_t queries = 500;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Null if it is not set.
const char* data_folder() {
  return std::getenv("BIFOLD_TEST_DATA");  // NOLINT(concurrency-mt-unsafe): nothing sets it
}

Point3f narrowed(const Vec& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

struct Model {
  explicit Model(const formats::Mesh& source)
      : mesh{source}, shapes{shapes_of({source.vertices, source.triangles})} {
    tree.rebuild(queue, bf::to_device(queue, mesh.vertices), bf::to_device(queue, mesh.triangles));
    for (const Shape& shape : shapes) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], shape.low[axis]);
        high[axis] = std::max(high[axis], shape.high[axis]);
      }
    }
  }

  [[nodiscard]] double diagonal() const { return distance_between(low, high); }

  /// A few roundings of the largest coordinate.
  [[nodiscard]] double slack() const {
    return 8 * 0x1p-24 * std::max(distance_between(low, {}), distance_between(high, {}));
  }

  double random() { return static_cast<double>(engine()) * 0x1p-32; }

  Point3f in_bounds() {
    Vec place{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      place[axis] = std::lerp(low[axis], high[axis], random());
    return narrowed(place);
  }

  /// Small triangles would seldom be met otherwise.
  Point3f near_surface() {
    const Shape& shape = shapes[engine() % shapes.size()];
    Vec place{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      place[axis] = std::lerp(shape.low[axis], shape.high[axis], random()) +
                    0.01 * diagonal() * (random() - 0.5);
    return narrowed(place);
  }

  std::vector<Point3f> points() {
    std::vector<Point3f> result(queries);
    for (std::size_t i = 0; i < queries; ++i) result[i] = i % 2 == 0 ? in_bounds() : near_surface();
    return result;
  }

  float small_length() { return static_cast<float>(0.05 * diagonal() * random()); }

  formats::Mesh mesh;
  std::vector<Shape> shapes;
  Vec low = widened(nowhere.low);
  Vec high = widened(nowhere.high);
  bf::Queue queue{bf::default_device()};
  bf::Bvh tree;
  std::mt19937 engine;
};

void for_each_mesh(void (*check)(Model&)) {
  const std::filesystem::directory_iterator files{std::filesystem::path{data_folder()} / "mesh"};
  const std::set<std::filesystem::path> paths{begin(files), end(files)};
  REQUIRE_FALSE(paths.empty());
  for (const std::filesystem::path& path : paths) {
    INFO(path.filename().string());
    Model model{formats::read_mesh(path)};
    check(model);
  }
}

using Row = std::vector<std::uint32_t>;

/// `meets(row, triangle)` is the truth, except where `too_close(row, triangle)` to call.
template <class Meets>
void check_rows(Model& model, const bf::CompressedRows& found, std::size_t rows, const Meets& meets,
                const std::function<bool(std::size_t, std::uint32_t)>& too_close = {}) {
  const std::vector<std::uint64_t> offsets = bf::to_host(model.queue, found.offsets);
  const Row indices = bf::to_host(model.queue, found.indices);
  REQUIRE_EQ(offsets.size(), rows + 1);
  REQUIRE_EQ(offsets.back(), indices.size());
  REQUIRE_FALSE(indices.empty());
  const auto triangles = static_cast<std::uint32_t>(model.shapes.size());
  for (std::size_t row = 0; row < rows; ++row) {
    INFO("row ", row);
    Row wanted;
    for (std::uint32_t triangle = 0; triangle < triangles; ++triangle)
      if (meets(row, triangle)) wanted.push_back(triangle);
    const Row got(indices.data() + offsets[row], indices.data() + offsets[row + 1]);
    REQUIRE(std::ranges::adjacent_find(got, std::greater_equal{}) == got.end());
    Row disputed;
    std::ranges::set_symmetric_difference(got, wanted, std::back_inserter(disputed));
    for (const std::uint32_t triangle : disputed) {
      INFO("triangle ", triangle);
      REQUIRE((too_close && too_close(row, triangle)));
    }
  }
}

/// Doubles would round where two triangles only touch.
bool share_a_corner(const Shape& a, const Shape& b) {
  if (a.low[0] > b.high[0] || b.low[0] > a.high[0]) return false;
  return a.corners && b.corners &&
         std::ranges::find_first_of(*a.corners, *b.corners) != a.corners->end();
}

bool has_corner_within(double distance, const Shape& shape, const Shape& other) {
  return shape.corners && std::ranges::any_of(*shape.corners, [&](const Vec& corner) {
           return squared_distance(corner, other) <= distance * distance;
         });
}

void check_rays(Model& model) {
  std::vector<Ray3f> rays;
  for (const Point3f target : model.points()) {
    const Point3f origin = model.in_bounds();
    rays.push_back({origin, minus(target, origin), 0, rays.size() % 3 == 0 ? 0.5F : endless});
  }
  bf::Queue& queue = model.queue;
  bf::Buffer<bf::RayHit> first{queue, queries};
  bf::Buffer<std::uint8_t> any{queue, queries};
  bf::first_hit(queue, model.tree, bf::to_device(queue, rays), first);
  bf::any_hit(queue, model.tree, bf::to_device(queue, rays), any);
  const std::vector<bf::RayHit> hits = bf::to_host(queue, first);
  const std::vector<std::uint8_t> blocked = bf::to_host(queue, any);

  for (std::size_t i = 0; i < queries; ++i) {
    INFO("ray ", i);
    Crossing wanted{.t = infinity};
    std::uint32_t primitive = bf::no_primitive;
    for (std::uint32_t triangle = 0; triangle < model.shapes.size(); ++triangle) {
      const std::optional<Crossing> found = crossing(rays[i], model.shapes[triangle]);
      if (!found || found->t >= wanted.t) continue;
      wanted = *found;
      primitive = triangle;
    }
    REQUIRE_EQ(hits[i].primitive, primitive);
    REQUIRE_EQ(blocked[i] == 1, primitive != bf::no_primitive);
    if (primitive == bf::no_primitive) continue;
    REQUIRE_LE(std::abs(hits[i].t - wanted.t), 0x1p-22 * wanted.t_condition);
    REQUIRE_LE(std::abs(hits[i].u - wanted.u), 0x1p-22 * wanted.uv_condition);
    REQUIRE_LE(std::abs(hits[i].v - wanted.v), 0x1p-22 * wanted.uv_condition);
  }
}

void check_closest(Model& model) {
  const std::vector<Point3f> points = model.points();
  bf::Buffer<bf::ClosestPoint> found{model.queue, queries};
  bf::closest_point(model.queue, model.tree, bf::to_device(model.queue, points), found);
  const std::vector<bf::ClosestPoint> results = bf::to_host(model.queue, found);

  for (std::size_t i = 0; i < queries; ++i) {
    INFO("point ", i);
    const Vec point = widened(points[i]);
    double least = infinity;
    for (const Shape& shape : model.shapes) least = std::min(least, squared_distance(point, shape));
    const double distance = std::sqrt(least);
    // Triangles that share the nearest edge or corner are as near as each other.
    const Shape& shape = model.shapes.at(results[i].primitive);
    const Vec nearest = widened(results[i].point);
    REQUIRE_LE(std::sqrt(squared_distance(point, shape)), distance + model.slack());
    REQUIRE_LE(std::abs(results[i].distance - distance), model.slack());
    REQUIRE_LE(std::abs(distance_between(point, nearest) - distance), model.slack());
    REQUIRE_LE(std::sqrt(squared_distance(nearest, shape)), model.slack());
  }
}

void check_signs(Model& model) {
  std::vector<Point3f> points = model.points();
  points.resize(queries / 4);
  // From below a vertex, the ray goes through it.
  for (std::size_t i = 0; i < points.size(); i += 3) {
    const Point3f vertex = model.mesh.vertices[model.engine() % model.mesh.vertices.size()];
    points[i] = {vertex.x, vertex.y, points[i].z};
  }
  bf::Queue& queue = model.queue;
  bf::Buffer<float> results{queue, points.size()};
  bf::winding_number(queue, model.tree, bf::to_device(queue, points), results);
  const std::vector<float> numbers = bf::to_host(queue, results);
  bf::signed_distance(queue, model.tree, bf::to_device(queue, points), results);
  const std::vector<float> distances = bf::to_host(queue, results);

  std::size_t inside = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    INFO("point ", i);
    if (std::abs(distances[i]) <= model.slack()) continue;
    const long double wanted = winding_around(widened(points[i]), model.shapes);
    REQUIRE_LE(std::abs(numbers[i] - wanted), 1e-5);
    if (std::abs(std::abs(wanted) - 0.5) > 1e-5)
      REQUIRE_EQ(distances[i] < 0, std::abs(wanted) > 0.5);
    if (distances[i] < 0) ++inside;
  }
  CHECK_GT(inside, 0);
}

void check_signs_with_holes(Model& model) {
  formats::Mesh holed = model.mesh;
  std::erase_if(holed.triangles, [&](const auto&) { return model.random() < 0.25; });
  Model other{holed};
  check_signs(other);
}

void check_boxes(Model& model) {
  std::vector<Box3f> boxes;
  std::vector<Shape> shapes;
  for (const Point3f center : model.points()) {
    const Point3f half{model.small_length(), model.small_length(), model.small_length()};
    boxes.push_back({minus(center, half), plus(center, half)});
    shapes.push_back(shape_of(boxes.back()));
  }
  check_rows(model, bf::overlaps(model.queue, model.tree, bf::to_device(model.queue, boxes)),
             queries,
             [&](std::size_t row, std::uint32_t i) { return meet(shapes[row], model.shapes[i]); });
}

void check_spheres(Model& model) {
  std::vector<Sphere3f> spheres;
  for (const Point3f center : model.points()) spheres.push_back({center, model.small_length()});
  check_rows(model, bf::overlaps(model.queue, model.tree, bf::to_device(model.queue, spheres)),
             queries,
             [&](std::size_t row, std::uint32_t i) { return meet(spheres[row], model.shapes[i]); });
}

void check_pairs_within(Model& model) {
  const Shape* const shapes = model.shapes.data();
  const auto meets = [&](std::size_t row, std::uint32_t i) {
    return i > row && (meet(shapes[row], shapes[i]) || share_a_corner(shapes[row], shapes[i]));
  };
  // CAD programs leave corners 1e-16 apart, and at 1e-33 even doubles cannot tell what touches.
  const double blur = 0x1p-45 * model.diagonal();
  const auto too_close = [&](std::size_t row, std::uint32_t i) {
    return i > row && !share_a_corner(shapes[row], shapes[i]) &&
           (has_corner_within(blur, shapes[row], shapes[i]) ||
            has_corner_within(blur, shapes[i], shapes[row]));
  };
  check_rows(model, bf::overlapping_pairs(model.queue, model.tree), model.shapes.size(), meets,
             too_close);
}

void check_pairs_between(Model& model) {
  // A shear about the middle makes the copy cut through the mesh.
  formats::Mesh sheared = model.mesh;
  const Point3f middle = times(plus(narrowed(model.low), narrowed(model.high)), 0.5F);
  for (Point3f& vertex : sheared.vertices) {
    const Point3f from = minus(vertex, middle);
    vertex = plus(vertex, {0.213F * from.y, 0.137F * from.z, 0.071F * from.x});
  }
  Model other{sheared};
  other.queue.finish();
  const Shape* const rows = other.shapes.data();
  const Shape* const shapes = model.shapes.data();
  check_rows(model, bf::overlapping_pairs(model.queue, other.tree, model.tree), other.shapes.size(),
             [&](std::size_t row, std::uint32_t i) { return meet(rows[row], shapes[i]); });
}

TEST_CASE("the bounds are those of the triangles") {
  for_each_mesh([](Model& model) {
    CHECK(model.tree.bounds(model.queue) == Box3f{narrowed(model.low), narrowed(model.high)});
  });
}

TEST_CASE("first and any hits agree with brute force") { for_each_mesh(check_rays); }
TEST_CASE("closest points agree with brute force") { for_each_mesh(check_closest); }
TEST_CASE("winding numbers and signs agree with brute force") { for_each_mesh(check_signs); }
TEST_CASE("they still do without a quarter of the triangles") {
  for_each_mesh(check_signs_with_holes);
}
TEST_CASE("overlaps with boxes agree with brute force") { for_each_mesh(check_boxes); }
TEST_CASE("overlaps with spheres agree with brute force") { for_each_mesh(check_spheres); }
TEST_CASE("pairs within a mesh agree with brute force") { for_each_mesh(check_pairs_within); }
TEST_CASE("pairs between meshes agree with brute force") { for_each_mesh(check_pairs_between); }

int skip(const char* reason) {
  std::cout << "skipped: " << reason << '\n';
  return 77;
}

}  // namespace

int main(int count, char** arguments) {
  if (data_folder() == nullptr || *data_folder() == '\0')
    return skip("BIFOLD_TEST_DATA is not set");
  std::error_code ignored;
  if (!std::filesystem::is_directory(std::filesystem::path{data_folder()} / "mesh", ignored))
    return skip("BIFOLD_TEST_DATA has no folder mesh");
  if (!bf::available_device()) return skip("there is no device");
  return doctest::Context{count, arguments}.run();
}
