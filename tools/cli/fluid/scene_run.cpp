#include <limits>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "file_bytes.hpp"
#include "fluid.hpp"
#include "fluid_setup.hpp"
#include "fluid_summary.hpp"
#include "frames.hpp"
#include "front_table.hpp"
#include "run_folder.hpp"
#include "time_loop.hpp"

namespace cli {
namespace {

void check_scene_outputs(const FluidRequest& request) {
  if (!request.front.empty()) formats::check_writable(request.front);
  if (request.folder.empty()) return;
  prepare_folder(request.folder);
  if (std::error_code absent; exists(RunFolder::record_path(request.folder), absent))
    throw formats::FileError{request.folder,
                             "the folder holds the results of a case; give another --out"};
}

/// A single frame is of the end.
Recorder frame_recorder(std::uint32_t count, Stretch whole,
                        std::function<void(const bifold::FluidClock&)> record) {
  const double every =
      count > 1 ? whole.length / (count - 1) : std::numeric_limits<double>::infinity();
  return {{every, whole.counts_steps}, std::move(record), count > 1};
}

}  // namespace

std::string run_scene(const FluidRequest& request, const Ranks& ranks) {
  // A bad file or folder is reported at once, and with no device too.
  FluidSetup scene = setup_of(request);
  if (ranks.is_first()) check_scene_outputs(request);

  bifold::Queue queue{ranks.device()};
  cases::Case setup = scene_as_case(queue, scene);
  const Stretch whole = apply_request(request, setup);
  bifold::Fluid fluid = start_fluid(queue, ranks, setup);

  std::vector<Recorder> recorders;
  Frames frames{request.folder, setup, ranks.is_first()};
  if (!request.folder.empty()) {
    recorders.push_back(frame_recorder(
        request.frames.value_or(21), whole,
        [&](const bifold::FluidClock& clock) { frames.add(queue, fluid, clock.time); }));
  }
  FrontTable front;
  if (!request.front.empty()) {
    recorders.push_back({{FrontTable::interval()}, [&](const bifold::FluidClock& clock) {
                           front.add(scene.scene, clock.time,
                                     gathered(queue, fluid, fluid.arrays().positions));
                         }});
  }
  const Pace pace =
      run_loop(queue, fluid, {.whole = whole, .recorders = recorders, .shortens_last_steps = true});
  if (!request.front.empty() && ranks.is_first()) front.write(request.front);
  return summary_of(queue, fluid,
                    {request, ranks, setup, pace, "scene", findings_of(queue, fluid, scene)});
}

}  // namespace cli
