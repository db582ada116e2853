#include "bvh.hpp"

#include <bifold/bvh.hpp>
#include <bifold/bvh_queries.hpp>
#include <bifold/signed_distance.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <sstream>
#include <vector>

#include "features.hpp"
#include "file_bytes.hpp"
#include "image.hpp"
#include "json.hpp"
#include "mesh.hpp"
#include "rows.hpp"

namespace cli {
namespace {

namespace bf = bifold;

struct Summary {
  std::size_t triangles = 0;
  formats::Point3d low{};
  formats::Point3d high{};
  std::size_t tree_bytes = 0;
  double build_ms = 0;
};

/// The fewest digits that read back as the same float or double.
std::string text_of(std::floating_point auto value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string text_of(const formats::Point3d& point) {
  // The floats of a binary file would otherwise get 17 digits.
  const auto brief = [](double value) {
    const auto narrow = static_cast<float>(value);
    return narrow == value ? text_of(narrow) : text_of(value);
  };
  return brief(point[0]) + ' ' + brief(point[1]) + ' ' + brief(point[2]);
}

std::string answer_line(std::uint32_t triangle, float value) {
  return (triangle == bf::no_primitive ? "-1" : std::to_string(triangle)) + ' ' + text_of(value) +
         '\n';
}

std::vector<bf::Point3f> read_points(const std::string& path, const formats::Mesh& mesh) {
  const std::vector<double> numbers = formats::read_rows(path, 3);
  std::vector<bf::Point3f> points;
  for (std::size_t i = 0; i < numbers.size(); i += 3)
    points.push_back(mesh.relative({numbers[i], numbers[i + 1], numbers[i + 2]}));
  return points;
}

std::vector<bf::Ray3f> read_rays(const std::string& path, const formats::Mesh& mesh) {
  const std::vector<double> numbers = formats::read_rows(path, 6);
  const auto narrow = [&](std::size_t i) { return static_cast<float>(numbers[i]); };
  std::vector<bf::Ray3f> rays;
  for (std::size_t i = 0; i < numbers.size(); i += 6)
    rays.push_back({mesh.relative({numbers[i], numbers[i + 1], numbers[i + 2]}),
                    {narrow(i + 3), narrow(i + 4), narrow(i + 5)}});
  return rays;
}

bf::Bvh tree_of(bf::Queue& queue, const formats::Mesh& mesh) {
  return {queue, bf::to_device(queue, mesh.vertices), bf::to_device(queue, mesh.triangles)};
}

std::string closest_lines(bf::Queue& queue, const formats::Mesh& mesh,
                          const std::vector<bf::Point3f>& points, bool is_signed) {
  const bf::Bvh tree = tree_of(queue, mesh);
  const bf::Buffer<bf::Point3f> on_device = bf::to_device(queue, points);
  bf::Buffer<bf::ClosestPoint> results{queue, points.size()};
  bf::closest_point(queue, tree, on_device, results);
  std::vector<bf::ClosestPoint> nearest = bf::to_host(queue, results);
  if (is_signed) {
    bf::Buffer<float> numbers{queue, points.size()};
    bf::winding_number(queue, tree, on_device, numbers, {.resolution = 1});
    const std::vector<float> windings = bf::to_host(queue, numbers);
    for (std::size_t i = 0; i < nearest.size(); ++i)
      if (windings[i] != 0 && nearest[i].distance != 0) nearest[i].distance *= -1;
  }
  std::string lines;
  for (const bf::ClosestPoint& each : nearest) lines += answer_line(each.primitive, each.distance);
  return lines;
}

std::string hit_lines(bf::Queue& queue, const formats::Mesh& mesh,
                      const std::vector<bf::Ray3f>& rays) {
  bf::Buffer<bf::RayHit> hits{queue, rays.size()};
  bf::first_hit(queue, tree_of(queue, mesh), bf::to_device(queue, rays), hits);
  std::string lines;
  for (const bf::RayHit& hit : bf::to_host(queue, hits)) lines += answer_line(hit.primitive, hit.t);
  return lines;
}

Summary summarise(bf::Queue& queue, const formats::Mesh& mesh) {
  const auto vertices = bf::to_device(queue, mesh.vertices);
  const auto triangles = bf::to_device(queue, mesh.triangles);
  bf::Bvh tree{queue, vertices, triangles};

  std::array<double, 3> times{};
  for (double& time : times) {
    const bf::Event start = queue.record();
    tree.rebuild(queue, vertices, triangles);
    time = std::chrono::duration<double, std::milli>{bf::elapsed(start, queue.record())}.count();
  }
  std::ranges::sort(times);
  return {tree.size(), mesh.low, mesh.high, tree.memory_bytes(), times[1]};
}

std::string as_json(const Summary& summary, const std::optional<FieldGrid>& grid) {
  Json::Fields fields{{"triangles", summary.triangles},
                      {"bounds_min", summary.low},
                      {"bounds_max", summary.high},
                      {"build_ms", summary.build_ms}};
  if (grid) {
    fields.insert(
        fields.end(),
        {{"sdf_shape", grid->shape}, {"sdf_origin", grid->origin}, {"sdf_spacing", grid->spacing}});
  }
  return Json::object(fields).text();
}

std::string as_text(const FieldGrid& grid) {
  const auto [x, y, z] = grid.origin;
  std::ostringstream text;
  text << "shape:   " << grid.shape[0] << ' ' << grid.shape[1] << ' ' << grid.shape[2] << '\n'
       << "origin:  " << text_of(x) << ' ' << text_of(y) << ' ' << text_of(z) << '\n'
       << "spacing: " << text_of(grid.spacing) << '\n';
  return text.str();
}

std::string as_text(const Summary& summary, const bf::Device& device) {
  std::ostringstream text;
  text << "triangles: " << summary.triangles << '\n'
       << "bounds:    " << text_of(summary.low) << " to " << text_of(summary.high) << '\n'
       << "tree:      " << summary.tree_bytes << " bytes\n"
       << "build:     " << std::fixed << std::setprecision(3) << summary.build_ms << " ms on "
       << device.info().name << '\n';
  return text.str();
}

}  // namespace

void run_bvh(const BvhOptions& options, std::ostream& out) {
  // A bad file is reported at once, and with no device too.
  const formats::Mesh mesh = formats::read_mesh(options.mesh);
  const auto points =
      options.points ? read_points(*options.points, mesh) : std::vector<bf::Point3f>{};
  const auto rays = options.rays ? read_rays(*options.rays, mesh) : std::vector<bf::Ray3f>{};
  if (options.picture) formats::check_writable(*options.picture);
  std::optional<FieldGrid> grid;
  if (options.field) {
    grid = grid_around(mesh, options.mesh, options.grid);
    formats::check_writable(*options.field);
  }

  bf::Queue queue{bf::default_device(), {.timing = true}};
  std::string text;
  if (options.points) {
    text = closest_lines(queue, mesh, points, options.is_signed);
  } else if (options.rays) {
    text = hit_lines(queue, mesh, rays);
  } else if (options.json) {
    text = as_json(summarise(queue, mesh), grid);
  } else if (grid) {
    text = as_text(*grid);
  } else if (!options.picture) {
    text = as_text(summarise(queue, mesh), queue.device());
  }
  if (options.field && grid) {
    formats::write_npy(*options.field, distance_field(queue, mesh, tree_of(queue, mesh), *grid),
                       grid->shape);
  }
  if (options.picture)
    formats::write_png(*options.picture, render::mesh_picture(queue, mesh, options.view));
  out << text;
}

}  // namespace cli
