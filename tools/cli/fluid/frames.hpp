#pragma once

#include <bifold/fluid.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "case.hpp"
#include "fluid_picture.hpp"

namespace cli {

/// Frames for ParaView in a folder that exists, with a picture of each. All ranks make each call.
/// The first writes the files, which have the same bytes on any number of ranks.
class Frames {
 public:
  static constexpr std::string_view index_name = "fluid.pvd";

  /// `setup` must outlive it. `times` are those of the frames that are there already.
  Frames(std::filesystem::path folder, const cases::Case& setup, bool is_first_rank,
         std::vector<double> times = {});

  /// Leaves an index that opens, so a run that is cut short keeps the frames that it has.
  void add(bifold::Queue& queue, const bifold::Fluid& fluid, double time);

  [[nodiscard]] const std::vector<double>& times() const { return times_; }

  /// Whether a file of that name belongs to the frames, and not just to the first `kept` of them.
  [[nodiscard]] static bool is_beyond(std::string_view name, std::size_t kept);

 private:
  void write_particles(bifold::Queue& queue, const bifold::Fluid& fluid) const;
  void write_bodies(const std::vector<bifold::FluidPose>& poses) const;
  void write_indices() const;

  std::filesystem::path folder_;
  const cases::Case* setup_;
  bool is_first_rank_;
  bool has_moving_body_;
  std::vector<double> times_;
  std::optional<cases::FluidPicture> picture_;
};

/// Makes the folder if need be. Throws FileError if frames cannot be written there.
void prepare_folder(const std::filesystem::path& folder);

}  // namespace cli
