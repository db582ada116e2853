#include "fluid.hpp"

#include <bifold/fluid.hpp>

#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "common/progress.hpp"
#include "file_bytes.hpp"
#include "fluid_setup.hpp"
#include "fluid_summary.hpp"
#include "frames.hpp"
#include "front_table.hpp"
#include "lines.hpp"
#include "snapshot.hpp"

namespace cli {
namespace {

/// Gets a snapshot at each step that takes `marks_passed` to a new whole number, and at the end.
struct Recorder {
  std::function<double(const bifold::FluidClock&)> marks_passed;
  std::function<void(const Snapshot&)> record;
  double last_mark = -1;
  std::optional<std::uint64_t> last_step = {};
};

void record_due(bifold::Queue& queue, const bifold::Fluid& fluid, const bifold::FluidClock& clock,
                std::vector<Recorder>& recorders) {
  std::optional<Snapshot> snapshot;
  for (Recorder& recorder : recorders) {
    const double mark = std::floor(recorder.marks_passed(clock));
    if (mark <= recorder.last_mark) continue;
    if (!snapshot) snapshot = snapshot_of(queue, fluid);
    recorder.record(*snapshot);
    recorder.last_mark = mark;
    recorder.last_step = clock.steps;
  }
}

/// Where a run ends: after `steps` if there are any, else at `time`.
struct Goal {
  std::optional<std::uint64_t> steps;
  double time;

  /// How many of `parts` equal parts are behind.
  [[nodiscard]] double parts_done(const bifold::FluidClock& clock, double parts) const {
    const double whole = steps ? static_cast<double>(*steps) : time;
    const double done = steps ? static_cast<double>(clock.steps) : clock.time;
    return done < whole ? done * parts / whole : parts;
  }
};

std::string clock_text(const bifold::FluidClock& clock) {
  return "step " + std::to_string(clock.steps) + ", t = " + formats::number_text(clock.time, 4) +
         " s";
}

/// The run is watched from a handler, for to stop it at a frame's time would change its steps.
std::pair<Snapshot, double> simulate(bifold::Queue& queue, bifold::Fluid fluid, const Goal& goal,
                                     std::vector<Recorder> recorders) {
  record_due(queue, fluid, fluid.clock(queue), recorders);
  Progress progress;
  fluid.after(bifold::FluidStage::interact, [&](auto&&...) {
    const bifold::FluidClock clock = fluid.clock(queue);
    record_due(queue, fluid, clock, recorders);
    progress.show(goal.parts_done(clock, 1), clock_text(clock));
  });
  if (goal.steps) {
    for (std::uint64_t step = 0; step < *goal.steps; ++step) fluid.step(queue);
  } else {
    fluid.advance_to(queue, goal.time);
  }
  const double seconds = progress.seconds();

  Snapshot end = snapshot_of(queue, fluid);
  progress.show(1, clock_text(end.clock));
  for (const Recorder& recorder : recorders) {
    if (recorder.last_step != end.clock.steps) recorder.record(end);
  }
  return {std::move(end), seconds};
}

}  // namespace

void run_fluid(const FluidRequest& request, std::ostream& out) {
  // A bad file or folder is reported at once, and with no device too.
  FluidSetup setup = setup_of(request);
  const Goal goal{request.steps, setup.end_time};
  std::optional<Frames> frames;
  if (!request.folder.empty()) frames.emplace(request.folder, request.size);
  if (!request.front.empty()) formats::check_writable(request.front);

  bifold::Queue queue{bifold::default_device()};
  std::vector<Recorder> recorders;
  if (frames) {
    // A single frame is of the end.
    recorders.push_back(
        {.marks_passed =
             [&](const bifold::FluidClock& clock) {
               return request.frames > 1 ? goal.parts_done(clock, request.frames - 1) : -1;
             },
         .record = [&](const Snapshot& snapshot) { frames->add(queue, setup, snapshot); }});
  }
  FrontTable front;
  if (!request.front.empty()) {
    recorders.push_back(
        {.marks_passed =
             [](const bifold::FluidClock& clock) { return clock.time / FrontTable::interval(); },
         .record = [&](const Snapshot& snapshot) { front.add(setup.scene, snapshot); }});
  }

  const auto arithmetic = request.fast ? bifold::Arithmetic::fast : bifold::Arithmetic::strict;
  const auto [end, seconds] =
      simulate(queue, start_fluid(queue, setup, arithmetic), goal, std::move(recorders));
  if (!request.front.empty()) front.write(request.front);
  out << summary_of(request, setup, end, queue.device().info(), seconds);
}

}  // namespace cli
