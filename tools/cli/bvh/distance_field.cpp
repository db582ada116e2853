#include "distance_field.hpp"

#include <bifold/signed_distance.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "file_error.hpp"
#include "lines.hpp"

namespace cli {
namespace {

namespace bf = bifold;

constexpr std::size_t samples_at_a_time = std::size_t{1} << 22U;

// The squares of distances must fit a float, from a small part of a cell to the grid's diagonal.
constexpr double least_side = 1e-12;
constexpr double greatest_side = 1e16;

formats::Point3d place_of(const FieldGrid& grid, std::size_t sample) {
  formats::Point3d place{};
  for (const std::size_t axis : {2U, 1U, 0U}) {
    const auto steps = static_cast<double>(sample % grid.shape[axis]);
    place[axis] = grid.origin[axis] + (grid.spacing * steps);
    sample /= grid.shape[axis];
  }
  return place;
}

}  // namespace

FieldGrid grid_around(const formats::Mesh& mesh, const std::string& name,
                      const FieldOptions& options) {
  const auto side = [&](std::size_t axis) { return mesh.high[axis] - mesh.low[axis]; };
  const double longest = std::max({side(0), side(1), side(2)});
  if (longest < least_side || longest > greatest_side) {
    throw formats::FileError{name,
                             formats::message("the mesh is ", formats::number_text(longest, 3),
                                              " across, but a distance field needs 1e-12 "
                                              "to 1e+16")};
  }
  const double margins = 2 * options.margin * longest;
  const auto most_cells = static_cast<double>(options.resolution - 1);
  FieldGrid grid{.spacing = (longest + margins) / most_cells};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // A side that is a whole number of cells long must not gain one by rounding.
    const double cells = std::max(0.0, std::ceil(((side(axis) + margins) / grid.spacing) - 1e-9));
    grid.shape[axis] = static_cast<std::size_t>(cells) + 1;
    grid.origin[axis] = std::midpoint(mesh.low[axis], mesh.high[axis]) - (grid.spacing * cells / 2);
  }
  return grid;
}

std::vector<float> distance_field(bf::Queue& queue, const formats::Mesh& mesh, const bf::Bvh& tree,
                                  const FieldGrid& grid) {
  std::vector<float> field(grid.shape[0] * grid.shape[1] * grid.shape[2]);
  std::vector<bf::Point3f> points;
  for (std::size_t first = 0; first < field.size(); first += points.size()) {
    points.resize(std::min(samples_at_a_time, field.size() - first));
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = mesh.relative(place_of(grid, first + i));
    bf::Buffer<float> distances{queue, points.size()};
    bf::signed_distance(queue, tree, bf::to_device(queue, points), distances);
    std::ranges::copy(bf::to_host(queue, distances), std::span{field}.subspan(first).begin());
  }
  return field;
}

}  // namespace cli
