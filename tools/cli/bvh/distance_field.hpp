#pragma once

#include <bifold/bvh.hpp>
#include <bifold/queue.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "mesh.hpp"

namespace cli {

struct FieldOptions {
  std::size_t resolution = 64;  ///< Samples along the longest side; at least 2.
  double margin = 0.1;          ///< Around the mesh's bounds, as a part of their longest side.
};

/// Sample (i, j, k) is at `origin + spacing * (i, j, k)`, in the coordinates of the mesh's file.
struct FieldGrid {
  formats::Point3d origin{};
  double spacing = 0;
  std::array<std::size_t, 3> shape{};
};

/// The grid is centred on the mesh. Throws FileError, with that `name`, if the mesh is too small or
/// too large for distances in floats.
[[nodiscard]] FieldGrid grid_around(const formats::Mesh& mesh, const std::string& name,
                                    const FieldOptions& options);

/// The signed distance at each sample, with k varying fastest. `tree` is that of the mesh.
[[nodiscard]] std::vector<float> distance_field(bifold::Queue& queue, const formats::Mesh& mesh,
                                                const bifold::Bvh& tree, const FieldGrid& grid);

}  // namespace cli
