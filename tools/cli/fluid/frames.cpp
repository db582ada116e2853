#include "frames.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include "file_bytes.hpp"
#include "file_error.hpp"
#include "image.hpp"
#include "rotation.hpp"
#include "vtk_file.hpp"

namespace cli {
namespace {

std::string numbered(const std::string& stem, std::size_t index, const std::string& extension) {
  const std::string digits = std::to_string(index);
  return stem + '_' + std::string(digits.size() < 4 ? 4 - digits.size() : 0, '0') + digits +
         extension;
}

}  // namespace

Frames::Frames(std::filesystem::path folder, const cases::Case& setup, bool is_first_rank,
               std::vector<double> times)
    : folder_{std::move(folder)},
      setup_{&setup},
      is_first_rank_{is_first_rank},
      has_moving_body_{std::ranges::any_of(setup.bodies, &cases::Body::moves)},
      times_{std::move(times)} {
  if (!times_.empty()) write_indices();
}

void Frames::add(bifold::Queue& queue, const bifold::Fluid& fluid, double time) {
  if (setup_->output.has_vtk) {
    write_particles(queue, fluid);
    if (has_moving_body_ || (times_.empty() && !setup_->bodies.empty()))
      write_bodies(cases::poses_of(queue, fluid));
  }
  if (setup_->output.has_pictures) {
    if (!picture_) picture_.emplace(queue, *setup_, fluid);
    if (const std::optional<formats::Image> image =
            picture_->photograph(queue, fluid, is_first_rank_))
      formats::write_png(folder_ / numbered("frame", times_.size(), ".png"), *image);
  }
  times_.push_back(time);
  write_indices();
}

bool Frames::is_beyond(std::string_view name, std::size_t kept) {
  if (name == index_name || name == "bodies.pvd" || name == "bodies.vtp") return kept == 0;
  const std::size_t first = name.find('_') + 1;
  const std::size_t dot = name.find_first_not_of("0123456789", first);
  if (dot == std::string_view::npos || dot == first || dot > first + 9) return false;
  const std::size_t index = std::stoul(std::string{name.substr(first, dot - first)});
  return index >= kept &&
         (name == numbered("frame", index, ".vtp") || name == numbered("frame", index, ".png") ||
          name == numbered("bodies", index, ".vtp"));
}

void Frames::write_particles(bifold::Queue& queue, const bifold::Fluid& fluid) const {
  const auto by_id = [&](const auto& array) {
    return [&queue, &fluid, array](const formats::TakeBytes& take) {
      fluid.download_by_id(queue, array, [&](auto piece) { take(std::as_bytes(piece)); });
    };
  };
  const bifold::FluidArrays& own = fluid.arrays();
  bifold::Buffer<float> pressures{queue, fluid.size()};
  fluid.pressures(queue, pressures);
  using enum formats::VtkType;
  const std::array<formats::VtkArray, 5> arrays{
      {{"id", u32, formats::counting(fluid.total_size(), 0U, 1U)},
       {"velocity", f32x3, by_id(own.velocities)},
       {"density", f32, by_id(own.densities)},
       {"pressure", f32, by_id(pressures.span())},
       {"position", f32x3, by_id(own.positions)}}};
  if (is_first_rank_)
    return formats::write_vtk_points(folder_ / numbered("frame", times_.size(), ".vtp"),
                                     fluid.total_size(), arrays);
  for (const formats::VtkArray& array : std::span{arrays}.subspan(1)) array.give([](auto) {});
}

void Frames::write_bodies(const std::vector<bifold::FluidPose>& poses) const {
  if (!is_first_rank_) return;
  cases::Body all;
  for (std::size_t i = 0; i < setup_->bodies.size(); ++i) {
    const cases::Body& body = setup_->bodies[i];
    const auto first = static_cast<std::uint32_t>(all.vertices.size());
    for (const bifold::Point3f& vertex : body.vertices)
      all.vertices.push_back(body.moves() ? cases::carried(poses[i], vertex) : vertex);
    for (const auto& [a, b, c] : body.triangles)
      all.triangles.push_back({first + a, first + b, first + c});
  }
  const std::string still = setup_->files.empty() ? "obstacle.vtp" : "bodies.vtp";
  formats::write_vtk_triangles(
      folder_ / (has_moving_body_ ? numbered("bodies", times_.size(), ".vtp") : still),
      all.vertices, all.triangles);
}

void Frames::write_indices() const {
  if (!is_first_rank_ || !setup_->output.has_vtk) return;
  const auto write = [&](std::string_view name, const std::string& stem) {
    std::vector<formats::TimedFile> files;
    files.reserve(times_.size());
    for (const double time : times_) files.push_back({time, numbered(stem, files.size(), ".vtp")});
    formats::write_vtk_series(folder_ / name, files);
  };
  write(index_name, "frame");
  if (has_moving_body_) write("bodies.pvd", "bodies");
}

void prepare_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw formats::FileError{folder, "cannot make the folder: " + error.message()};
  formats::check_writable(folder / Frames::index_name);
}

}  // namespace cli
