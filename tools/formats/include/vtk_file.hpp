#pragma once

// VTK's XML formats, which ParaView opens. All write as `write_file` does, and throw FileError.
// Names are written as they are, so must need no escaping.

#include <bifold/geometry.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "file_bytes.hpp"

namespace formats {

enum class VtkType { u32, u64, f32, f32x3 };

struct VtkArray {
  std::string_view name;
  VtkType type;
  GiveBytes give;
};

struct TimedFile {
  double time = 0;
  std::string name;  ///< From the folder of the series.
};

/// A .vtp file of `count` points, which are fewer than 2^32. The arrays are asked for their values
/// in turn. The last holds the points' positions.
void write_vtk_points(const std::filesystem::path& path, std::size_t count,
                      std::span<const VtkArray> arrays);

/// Gives `count` numbers, from `first` on in steps of `step`.
template <class Number>
[[nodiscard]] GiveBytes counting(std::size_t count, Number first, Number step) {
  return [=](const TakeBytes& take) {
    std::vector<Number> piece;
    for (std::size_t done = 0; done < count; done += piece.size()) {
      piece.resize(std::min<std::size_t>(count - done, 1U << 16U));
      for (std::size_t i = 0; i < piece.size(); ++i)
        piece[i] = first + (step * static_cast<Number>(done + i));
      take(std::as_bytes(std::span{piece}));
    }
  };
}

/// A .vtp file of a mesh.
void write_vtk_triangles(const std::filesystem::path& path,
                         std::span<const bifold::Point3f> vertices,
                         std::span<const std::array<std::uint32_t, 3>> triangles);

/// A .pvd file, which plays other files in turn.
void write_vtk_series(const std::filesystem::path& path, std::span<const TimedFile> files);

}  // namespace formats
