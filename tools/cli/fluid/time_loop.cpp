#include "time_loop.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "common/progress.hpp"
#include "lines.hpp"

namespace cli {
namespace {

/// Between two waits, so that progress is shown and a blow-up is told soon.
constexpr double most_queued_steps = 64;

/// A multiple that rounding has put just out of reach counts as passed.
constexpr double mark_slack = 1e-9;

double marks_passed(const Stretch& every, const bifold::FluidClock& clock) {
  return std::floor(every.passed(clock) + mark_slack);
}

/// Of which only the last can pass the next multiple.
double steps_to_mark(const bifold::Fluid& fluid, const Stretch& every,
                     const bifold::FluidClock& clock) {
  if (std::isinf(every.length)) return most_queued_steps;
  const double left =
      (marks_passed(every, clock) + 1 - mark_slack - every.passed(clock)) * every.length;
  if (!(left > 0)) return 1;
  return every.counts_steps ? std::ceil(left) : cases::steps_within(fluid, left);
}

double count_on(const bifold::FluidClock& clock, bool counts_steps) {
  return counts_steps ? static_cast<double>(clock.steps) : clock.time;
}

void advance(bifold::Queue& queue, bifold::Fluid& fluid, const TimeLoop& loop,
             const bifold::FluidClock& clock) {
  const auto& [whole, counts_steps] = loop.whole;
  const double left = whole - count_on(clock, counts_steps);
  double steps = counts_steps ? left : cases::steps_within(fluid, left);
  if (loop.shortens_last_steps && !counts_steps) {
    steps -= 2;  // `advance_to` takes whole steps but for its last two.
    if (steps < 1) return fluid.advance_to(queue, whole);
  }
  steps =
      std::min({steps, most_queued_steps, steps_to_mark(fluid, {whole / 5, counts_steps}, clock)});
  for (const Recorder& recorder : loop.recorders)
    steps = std::min(steps, steps_to_mark(fluid, recorder.every, clock));
  for (int step = 0; step < static_cast<int>(steps); ++step) fluid.step(queue);
}

std::string clock_text(const bifold::FluidClock& clock) {
  return "step " + std::to_string(clock.steps) + ", t = " + formats::number_text(clock.time, 4) +
         " s";
}

bifold::FluidClock step_before(const bifold::FluidClock& clock) {
  return {clock.steps - 1, clock.time - clock.time_step};
}

}  // namespace

double Stretch::passed(const bifold::FluidClock& clock) const {
  return length > 0 ? count_on(clock, counts_steps) / length : 0;
}

Pace run_loop(bifold::Queue& queue, bifold::Fluid& fluid, const TimeLoop& loop) {
  bifold::FluidClock clock = fluid.clock(queue);
  // It goes by the clock alone, so a resumed run need not be told what has been recorded.
  const auto is_due = [&](const Recorder& recorder) {
    if (clock.steps == 0) return recorder.records_start;
    return marks_passed(recorder.every, clock) > marks_passed(recorder.every, step_before(clock));
  };
  const auto record_if = [&](bool due) {
    for (const Recorder& recorder : loop.recorders) {
      if (is_due(recorder) == due) recorder.record(clock);
    }
  };
  if (!loop.is_resumed) record_if(true);

  const std::uint64_t first_step = clock.steps;
  Progress progress{loop.whole.passed(clock)};
  while (count_on(clock, loop.whole.counts_steps) < loop.whole.length) {
    advance(queue, fluid, loop, clock);
    clock = fluid.clock(queue);
    record_if(true);
    progress.show(std::min(loop.whole.passed(clock), 1.0), clock_text(clock));
  }
  const Pace pace{clock.steps - first_step, progress.seconds()};
  if (loop.at_end) loop.at_end(clock);
  record_if(false);
  return pace;
}

Stretch apply_request(const FluidRequest& request, cases::Case& setup) {
  if (request.fast) setup.physics.arithmetic = bifold::Arithmetic::fast;
  if (request.size[0] != 0) setup.output.look.size = request.size;
  if (request.steps) return {static_cast<double>(*request.steps), true};
  return {request.time.value_or(setup.time)};
}

bifold::Fluid start_fluid(bifold::Queue& queue, const Ranks& ranks, const cases::Case& setup) {
  setup.check_memory(queue.device().info(), ranks.size());
  bifold::Fluid fluid =
      ranks.start(queue, setup.water_share(queue, ranks.rank(), ranks.size()).start(),
                  setup.spacing, setup.physics);
  ranks.together([&] { setup.check_water(queue, fluid); });
  setup.add_walls(queue, fluid);
  return fluid;
}

}  // namespace cli
