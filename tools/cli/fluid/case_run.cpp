#include <bifold/error.hpp>

#include <array>
#include <limits>
#include <optional>
#include <string>

#include "fluid.hpp"
#include "fluid_summary.hpp"
#include "frames.hpp"
#include "lines.hpp"
#include "run_folder.hpp"
#include "series.hpp"
#include "time_loop.hpp"

namespace cli {
namespace {

RunRecord fresh_record(const FluidRequest& request, const cases::Case& setup) {
  RunRecord record{setup.fingerprints, setup.output.series_every.value_or(setup.time / 1000),
                   setup.output.frames_every.value_or(setup.time / 20),
                   std::numeric_limits<double>::infinity()};
  record.fingerprints["arithmetic"] = request.fast ? "fast" : "strict";
  return record;
}

bifold::Fluid started_case(bifold::Queue& queue, const Ranks& ranks, const cases::Case& setup) try {
  return start_fluid(queue, ranks, setup);
} catch (const bifold::InvalidArgument& refusal) {
  throw formats::FileError{setup.files.front(), refusal.what()};
}

bifold::Fluid resumed_case(bifold::Queue& queue, const Ranks& ranks,
                           const std::filesystem::path& state, const Stretch& whole) {
  bifold::Fluid fluid = ranks.load(queue, state);
  const bifold::FluidClock clock = fluid.clock(queue);
  const bool is_past = whole.counts_steps
                           ? static_cast<double>(clock.steps) > whole.length
                           : clock.steps > 0 && clock.time - clock.time_step >= whole.length;
  if (is_past) {
    throw formats::FileError{
        state, formats::message("the checkpoint is of step ", clock.steps, ", at ", clock.time,
                                " s, and so past the end of this run; give a later --time")};
  }
  return fluid;
}

}  // namespace

std::string run_case(const FluidRequest& request, const Ranks& ranks) {
  // A bad file or folder is reported at once, and with no device too.
  cases::Case setup = cases::read_case(request.subject, request.spacing);
  const Stretch whole = apply_request(request, setup);
  const RunRecord fresh = fresh_record(request, setup);
  if (!whole.counts_steps && whole.length / fresh.frames_every > cases::most_frames)
    throw UsageError{"--time", "that makes over 100000 frames; raise the case's frames_every"};
  std::optional<RunFolder> folder;
  if (ranks.is_first()) folder.emplace(request, fresh, setup.files);
  const RunRecord record =
      RunRecord::from_text(ranks.from_first(folder ? folder->record().text() : ""));
  const std::string own_case = fresh.text() + formats::shortest_text(setup.time);
  if (ranks.from_first(own_case) != own_case)
    throw formats::FileError{request.subject, "the ranks have read different cases from this file"};

  bifold::Queue queue{ranks.device()};
  bifold::Fluid fluid =
      record.step
          ? resumed_case(queue, ranks, RunFolder::state_path(request.folder, *record.step), whole)
          : started_case(queue, ranks, setup);
  Series series{queue, setup};
  if (folder) folder->begin();
  if (folder && !record.step) folder->append_to_series(series.header());
  Frames frames{request.folder, setup, ranks.is_first(), record.frame_times};

  const auto add_row = [&](const bifold::FluidClock& clock) {
    const std::string row = series.row(queue, fluid, clock.time);
    if (folder) folder->append_to_series(row);
  };
  const auto add_frame = [&](const bifold::FluidClock& clock) {
    frames.add(queue, fluid, clock.time);
  };
  std::optional<std::uint64_t> saved_step = record.step;
  const auto checkpoint = [&](const bifold::FluidClock& clock) {
    if (std::exchange(saved_step, clock.steps) == clock.steps) return;
    fluid.save(queue, RunFolder::state_path(request.folder, clock.steps));
    if (folder) folder->commit(clock.steps, frames.times());
  };
  const std::array<Recorder, 3> recorders{{{{record.series_every}, add_row},
                                           {{record.frames_every}, add_frame},
                                           {{record.checkpoint_every}, checkpoint, false}}};
  const Pace pace = run_loop(queue, fluid,
                             {.whole = whole,
                              .recorders = recorders,
                              .is_resumed = record.step.has_value(),
                              .at_end = checkpoint});
  return summary_of(queue, fluid, {request, ranks, setup, pace, "case"});
}

}  // namespace cli
