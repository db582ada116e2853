#include "frames.hpp"

#include <numeric>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include "file_bytes.hpp"
#include "file_error.hpp"
#include "image.hpp"

namespace cli {
namespace {

constexpr const char* series_name = "fluid.pvd";

std::string frame_name(std::size_t index) {
  const std::string digits = std::to_string(index);
  return "frame_" + std::string(digits.size() < 4 ? 4 - digits.size() : 0, '0') + digits;
}

void write_particles(const std::filesystem::path& path, const Snapshot& snapshot) {
  std::vector<std::uint32_t> ids(snapshot.positions.size());
  std::iota(ids.begin(), ids.end(), 0U);
  const std::array<formats::PointField, 4> fields{{{"id", ids},
                                                   {"velocity", snapshot.velocities},
                                                   {"density", snapshot.densities},
                                                   {"pressure", snapshot.pressures}}};
  formats::write_vtk_points(path, snapshot.positions, fields);
}

}  // namespace

Frames::Frames(std::filesystem::path folder, std::array<std::uint32_t, 2> picture_size)
    : folder_{std::move(folder)}, picture_size_{picture_size} {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) throw formats::FileError{folder_, "cannot make the folder: " + error.message()};
  formats::check_writable(folder_ / series_name);
}

void Frames::add(bifold::Queue& queue, const FluidSetup& setup, const Snapshot& snapshot) {
  if (series_.empty() && setup.has_obstacle()) {
    formats::write_vtk_triangles(folder_ / "obstacle.vtp", setup.obstacle.vertices,
                                 setup.obstacle.triangles);
  }
  const std::string name = frame_name(series_.size());
  write_particles(folder_ / (name + ".vtp"), snapshot);
  series_.push_back({snapshot.clock.time, name + ".vtp"});
  formats::write_vtk_series(folder_ / series_name, series_);
  if (!pictures_) pictures_.emplace(queue, setup, picture_size_);
  formats::write_png(folder_ / (name + ".png"), pictures_->draw(queue, snapshot));
}

}  // namespace cli
