#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "fluid_scenes.hpp"

namespace cli {

/// A dam break's T, Z and H, in rows of a CSV file.
class FrontTable {
 public:
  /// The simulated seconds from one row to the next.
  [[nodiscard]] static double interval();

  void add(const scenes::FluidScene& dam_break, double time,
           std::span<const bifold::Point3f> positions);
  void write(const std::filesystem::path& path) const;

 private:
  std::string text_ = "T,Z,H\n";
};

}  // namespace cli
