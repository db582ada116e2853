#include "bvh_scenes.hpp"

#include <random>
#include <utility>

namespace conformance::bvh {
namespace {

// Draw within braces or in statements of their own: function arguments are evaluated in any order.
class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : engine_{seed} {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }

  float real(float low, float high) {
    return low + ((high - low) * static_cast<float>(engine_() >> 40U) * 0x1p-24F);
  }
  float whole(int low, int high) {
    return static_cast<float>(low) +
           static_cast<float>(below(static_cast<std::size_t>(high - low) + 1));
  }
  Point3f reals(float low, float high) {
    return {real(low, high), real(low, high), real(low, high)};
  }
  Point3f wholes(int low, int high) {
    return {whole(low, high), whole(low, high), whole(low, high)};
  }
  Point3f halves(int low, int high) { return times(wholes(2 * low, 2 * high), 0.5F); }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

/// The least side of a cube of at least that many cells.
int side_for(std::size_t count) {
  std::size_t side = 1;
  while (side * side * side < count) ++side;
  return static_cast<int>(side);
}

void add_random_probes(Probes& probes, Sampler& sampler, float spacing) {
  const Point3f origin = sampler.reals(-0.5F, 1.5F);
  const Point3f target = sampler.reals(0, 1);
  Ray3f ray{origin, times(minus(target, origin), sampler.real(0.5F, 2))};
  if (sampler.below(3) == 0) ray.t_min = sampler.real(-0.5F, 1);
  if (sampler.below(3) == 0) ray.t_max = sampler.real(0, 2);
  probes.rays.push_back(ray);
  probes.points.push_back(sampler.reals(-0.25F, 1.25F));
  const Point3f low = sampler.reals(-spacing, 1);
  probes.boxes.push_back({low, plus(low, sampler.reals(0, 2 * spacing))});
  probes.spheres.push_back({sampler.reals(0, 1), sampler.real(0, 1.5F * spacing)});
}

void add_lattice_probes(Probes& probes, Sampler& sampler, int side, float clearance) {
  static constexpr std::array steps{0.0F, -0.0F, 1.0F, -1.0F, 2.0F, -2.0F, 4.0F, -4.0F};
  const auto step = [&] { return steps.at(sampler.below(steps.size())); };
  Ray3f ray{sampler.halves(-1, side), {step(), step(), step()}};
  if (sampler.below(3) == 0) ray.t_min = sampler.whole(-2, 4) / 2;
  if (sampler.below(3) == 0) ray.t_max = sampler.whole(0, 6) / 2;
  probes.rays.push_back(ray);
  probes.points.push_back(sampler.halves(-2, side + 2));
  const Point3f low = sampler.halves(-1, side);
  probes.boxes.push_back({low, plus(low, sampler.halves(0, 2))});
  probes.spheres.push_back({sampler.halves(-1, side), (sampler.whole(0, 5) / 2) + clearance});
}

}  // namespace

void Scene::add(Point3f a, Point3f b, Point3f c) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  vertices.insert(vertices.end(), {c, a, b});
  triangles.push_back({first + 1, first + 2, first});
}

Scene random_triangles(std::size_t count, std::uint64_t seed) {
  Sampler sampler{seed};
  const float reach = 0.8F / static_cast<float>(side_for(count));
  Scene scene;
  for (std::size_t i = 0; i < count; ++i) {
    const Point3f center = sampler.reals(0, 1);
    const auto corner = [&] { return plus(center, sampler.reals(-reach, reach)); };
    const std::array corners{corner(), corner(), corner()};
    scene.add(corners[0], corners[1], corners[2]);
  }
  return scene;
}

Scene random_boxes(std::size_t count, std::uint64_t seed) {
  Sampler sampler{seed};
  const float reach = 1 / static_cast<float>(side_for(count));
  Scene scene{.of_boxes = true};
  for (std::size_t i = 0; i < count; ++i) {
    const Point3f low = sampler.reals(0, 1);
    scene.boxes.push_back({low, plus(low, sampler.reals(0, reach))});
  }
  return scene;
}

Scene lattice_triangles(std::size_t count, std::uint64_t seed) {
  Sampler sampler{seed};
  const int side = side_for(count);
  Scene scene{.exact = Exact::rays, .extent = static_cast<float>(side)};
  for (std::size_t i = 0; i < count; ++i) {
    const Point3f a = sampler.wholes(0, side);
    Point3f first = sampler.wholes(-2, 2);
    Point3f second = sampler.wholes(-2, 2);
    if (i % 4 == 1) first.z = second.z = 0;
    if (i % 8 == 3) second = times(first, sampler.whole(-1, 2));
    if (i % 32 == 7) first = second = {};
    scene.add(a, plus(a, first), plus(a, second));
  }
  return scene;
}

Scene lattice_boxes(std::size_t count, std::uint64_t seed) {
  Sampler sampler{seed};
  const int side = 2 * side_for(count);
  Scene scene{
      .of_boxes = true, .exact = Exact::rays_and_distances, .extent = static_cast<float>(side)};
  for (std::size_t i = 0; i < count; ++i) {
    const Point3f low = sampler.wholes(0, side);
    scene.boxes.push_back({low, plus(low, sampler.wholes(i % 8 == 5 ? -1 : 0, 2))});
  }
  return scene;
}

Scene flat_mesh(std::uint32_t side) {
  Scene scene{.exact = Exact::rays_and_distances, .extent = static_cast<float>(side)};
  for (std::uint32_t y = 0; y <= side; ++y) {
    for (std::uint32_t x = 0; x <= side; ++x) {
      const std::uint32_t here = (y * (side + 1)) + x;
      scene.vertices.push_back({static_cast<float>(x), static_cast<float>(y), 0});
      if (x == side || y == side) continue;
      scene.triangles.push_back({here, here + 1, here + side + 2});
      scene.triangles.push_back({here + side + 1, here + side + 2, here});
    }
  }
  Sampler{side}.shuffle(scene.triangles);
  return scene;
}

Scene cube_mesh() {
  Scene scene{.exact = Exact::rays};
  for (unsigned i = 0; i < 8; ++i) {
    const auto sign = [i](unsigned bit) { return (i & bit) != 0 ? 1.0F : -1.0F; };
    scene.vertices.push_back({sign(1), sign(2), sign(4)});
  }
  scene.triangles = {{0, 1, 3}, {0, 3, 2}, {4, 7, 5}, {4, 6, 7}, {0, 5, 1}, {0, 4, 5},
                     {2, 3, 7}, {2, 7, 6}, {0, 2, 6}, {0, 6, 4}, {1, 7, 3}, {1, 5, 7}};
  return scene;
}

Probes probes_for(const Scene& scene, std::size_t count, std::uint64_t seed) {
  Sampler sampler{seed};
  const float spacing = 1 / static_cast<float>(side_for(scene.size()));
  Probes probes;
  for (std::size_t i = 0; i < count; ++i) {
    if (scene.exact == Exact::nothing) {
      add_random_probes(probes, sampler, spacing);
    } else {
      add_lattice_probes(probes, sampler, static_cast<int>(scene.extent),
                         scene.exact == Exact::rays ? clearance : 0);
    }
  }
  return probes;
}

Scene scrambled(Scene scene) {
  Sampler sampler{scene.size()};
  sampler.shuffle(scene.vertices);
  sampler.shuffle(scene.boxes);
  return scene;
}

Scene placed(Scene scene, float factor, Point3f shift) {
  const auto to = [&](Point3f p) { return plus(times(p, factor), shift); };
  for (Point3f& vertex : scene.vertices) vertex = to(vertex);
  for (Box3f& box : scene.boxes) box = {to(box.low), to(box.high)};
  return scene;
}

Probes placed(Probes probes, float factor, Point3f shift) {
  const auto to = [&](Point3f p) { return plus(times(p, factor), shift); };
  for (Ray3f& ray : probes.rays)
    ray = {to(ray.origin), times(ray.direction, factor), ray.t_min, ray.t_max};
  for (Point3f& point : probes.points) point = to(point);
  for (Box3f& box : probes.boxes) box = {to(box.low), to(box.high)};
  for (Sphere3f& sphere : probes.spheres) sphere = {to(sphere.center), sphere.radius * factor};
  return probes;
}

}  // namespace conformance::bvh
