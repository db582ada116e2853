#pragma once

#include <optional>
#include <ostream>
#include <string>

#include "distance_field.hpp"
#include "mesh_scene.hpp"

namespace cli {

/// If `points` or `rays` is set, the other is not, and nor are `json` and `field`.
struct BvhOptions {
  std::string mesh;
  bool json = false;
  std::optional<std::string> points;
  bool is_signed = false;
  std::optional<std::string> rays;
  std::optional<std::string> field;
  FieldOptions grid;
  std::optional<std::string> picture;
  render::View view;
};

/// Prints nothing unless all of it succeeds.
void run_bvh(const BvhOptions& options, std::ostream& out);

}  // namespace cli
