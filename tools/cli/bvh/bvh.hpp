#pragma once

#include <optional>
#include <ostream>
#include <string>

#include "mesh_scene.hpp"

namespace cli {

/// At most one of `json`, `points` and `rays` is set.
struct BvhOptions {
  std::string mesh;
  bool json = false;
  std::optional<std::string> points;
  std::optional<std::string> rays;
  std::optional<std::string> picture;
  render::View view;
};

/// Prints nothing unless all of it succeeds.
void run_bvh(const BvhOptions& options, std::ostream& out);

}  // namespace cli
