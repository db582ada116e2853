#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "fluid_picture.hpp"
#include "fluid_setup.hpp"
#include "snapshot.hpp"
#include "vtk_file.hpp"

namespace cli {

/// A folder of frames for ParaView, with a picture of each.
class Frames {
 public:
  /// Makes the folder if need be. Throws FileError if it cannot be written.
  Frames(std::filesystem::path folder, std::array<std::uint32_t, 2> picture_size);

  /// Leaves a series that opens, so a run that is cut short keeps the frames that it has.
  void add(bifold::Queue& queue, const FluidSetup& setup, const Snapshot& snapshot);

 private:
  std::filesystem::path folder_;
  std::array<std::uint32_t, 2> picture_size_;
  std::optional<FluidPictures> pictures_;  ///< Made for the first frame, as it needs a device.
  std::vector<formats::TimedFile> series_;
};

}  // namespace cli
