#include "algorithms/fluid/motion/course.hpp"

#include <bifold/transfer.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "algorithms/fluid/mesh/edges.hpp"
#include "algorithms/fluid/model.hpp"

namespace bifold::detail {
namespace {

constexpr double one_turn = 2 * std::numbers::pi;

// Within these, no term of a course or of its derivatives overflows a float.
constexpr double largest_number = 1e9;
constexpr double least_interval = 1e-9;

constexpr std::size_t most_rows = std::size_t{1} << 24U;

/// A translation, and then a rotation.
using Six = std::array<double, 6>;

Six six_of(const auto& row) {
  const auto& [x, y, z] = row.translation;
  const auto& [about_x, about_y, about_z] = row.rotation;
  return {x, y, z, about_x, about_y, about_z};
}

vec3d translation_in(const Six& six) { return {six[0], six[1], six[2]}; }
vec3d rotation_in(const Six& six) { return {six[3], six[4], six[5]}; }

f32x2 as_two_floats(double number) {
  const auto rough = static_cast<float>(number);
  return {rough, static_cast<float>(number - rough)};
}

void check_motion(std::string_view subject, const FluidMotion& motion) {
  const auto within = [&](double value, double least, const auto&... name) {
    if (!(value >= least) || value > largest_number)
      refuse_fluid(subject, name..., " is ", value, ", but must be from ", least, " to ",
                   largest_number);
  };
  const auto check_row = [&](const auto& row, std::string_view kind, std::size_t index) {
    for (const double part : row.translation)
      within(part, -largest_number, "a translation in ", kind, index);
    for (const double part : row.rotation)
      within(part, -largest_number, "a rotation in ", kind, index);
  };
  within(motion.start, 0, "the motion's start");
  within(motion.ramp, motion.ramp > 0 ? least_interval : 0, "the motion's ramp");
  if (std::max(motion.table.size(), motion.sinusoids.size()) > most_rows)
    refuse_fluid(subject, "the motion has more than 2^24 rows or sinusoids");
  for (std::size_t i = 0; i < motion.table.size(); ++i) {
    const double time = motion.table[i].time;
    within(time, -largest_number, "the time of row ", i);
    check_row(motion.table[i], "row ", i);
    if (i != 0 && time - motion.table[i - 1].time < least_interval) {
      refuse_fluid(subject, "the table's times must rise, but row ", i, " has ", time, " after ",
                   motion.table[i - 1].time);
    }
  }
  for (std::size_t i = 0; i < motion.sinusoids.size(); ++i) {
    within(motion.sinusoids[i].period, least_interval, "the period of sinusoid ", i);
    within(motion.sinusoids[i].phase, -largest_number, "the phase of sinusoid ", i);
    check_row(motion.sinusoids[i], "sinusoid ", i);
  }
}

double secant_after(std::span<const FluidKeyframe> table, std::size_t row, std::size_t k) {
  return (six_of(table[row + 1]).at(k) - six_of(table[row]).at(k)) /
         (table[row + 1].time - table[row].time);
}

// The parabola's slope, limited so that no piece overshoots (Steffen, 1990). The ends take their
// secants.
double slope_at(std::span<const FluidKeyframe> table, std::size_t row, std::size_t k) {
  if (row == 0) return secant_after(table, row, k);
  const double before = secant_after(table, row - 1, k);
  if (row + 1 == table.size()) return before;
  const double after = secant_after(table, row, k);
  if (before * after <= 0) return 0;
  const double share =
      (table[row].time - table[row - 1].time) / (table[row + 1].time - table[row - 1].time);
  const double parabola = before + (share * (after - before));
  return std::copysign(std::min({std::abs(parabola), 2 * std::abs(before), 2 * std::abs(after)}),
                       after);
}

/// From a row to the next, in the time since that row. The last row holds.
std::array<double, 4> cubic_after(std::span<const FluidKeyframe> table, std::size_t row,
                                  std::size_t k) {
  const double value = six_of(table[row]).at(k);
  if (row + 1 == table.size()) return {value, 0, 0, 0};
  const double span = table[row + 1].time - table[row].time, secant = secant_after(table, row, k);
  const double from = slope_at(table, row, k), to = slope_at(table, row + 1, k);
  return {value, from, ((3 * secant) - (2 * from) - to) / span,
          (from + to - (2 * secant)) / (span * span)};
}

/// By its series, for std::sin differs from one machine to the next.
double sine_of(double angle) {
  const double x = angle - (one_turn * std::rint(angle / one_turn));
  double sum = 1;
  for (int n = 28; n > 0; n -= 2) sum = 1 - (sum * x * x / (n * (n + 1)));
  return x * sum;
}

Six progress_at_start(const FluidMotion& motion) {
  Six sum{};
  if (motion.ramp > 0) return sum;
  const std::span table = motion.table;
  const auto passed = static_cast<std::size_t>(
      std::ranges::upper_bound(table, 0.0, {}, &FluidKeyframe::time) - table.begin());
  for (std::size_t k = 0; k < sum.size(); ++k) {
    if (!table.empty()) {
      const auto [a, b, c, d] = cubic_after(table, passed == 0 ? 0 : passed - 1, k);
      const double t = passed == 0 ? 0 : -table[passed - 1].time;
      sum.at(k) = a + (t * (b + (t * (c + (t * d)))));
    }
    for (const FluidSinusoid& wave : motion.sinusoids)
      sum.at(k) += six_of(wave).at(k) * sine_of(wave.phase);
  }
  return sum;
}

}  // namespace

void Courses::add(std::string_view subject, const FluidMotion& motion) {
  check_motion(subject, motion);
  if (std::max(pieces.size(), waves.size()) >= particle_limit)
    refuse_fluid(subject, "the motions have 2^30 rows or sinusoids, or more");
  const auto count = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
  const auto single = [](double number) { return static_cast<float>(number); };
  courses.push_back({as_two_floats(motion.start), single(motion.ramp), count(pieces),
                     count(motion.table), count(waves), count(motion.sinusoids)});
  for (std::size_t row = 0; row < motion.table.size(); ++row) {
    CoursePiece& piece = pieces.emplace_back();
    piece.time = as_two_floats(motion.table[row].time);
    for (std::size_t k = 0; k < piece.cubics.size(); ++k)
      std::ranges::transform(cubic_after(motion.table, row, k), piece.cubics.at(k).begin(), single);
  }
  for (const FluidSinusoid& sinusoid : motion.sinusoids) {
    CourseWave& wave = waves.emplace_back();
    const double turns = sinusoid.phase / one_turn;
    wave.frequency = as_two_floats(1 / sinusoid.period);
    wave.phase = single(turns - std::rint(turns));
    std::ranges::transform(six_of(sinusoid), wave.amplitudes.begin(), single);
  }
}

bool Courses::is_whole() const {
  return std::ranges::all_of(courses, [&](const Course& course) {
    return std::size_t{course.first_piece} + course.pieces <= pieces.size() &&
           std::size_t{course.first_wave} + course.waves <= waves.size();
  });
}

DeviceCourses::DeviceCourses(Queue& queue, const Courses& host)
    : courses{to_device(queue, host.courses)},
      pieces{to_device(queue, host.pieces)},
      waves{to_device(queue, host.waves)} {}

bool has_rotation_about(const FluidMotion& motion, std::size_t axis) {
  const auto turns = [&](const auto& row) { return row.rotation.at(axis) != 0; };
  return std::ranges::any_of(motion.table, turns) || std::ranges::any_of(motion.sinusoids, turns);
}

double top_speed(const FluidMotion& motion, double reach) {
  const auto extent = [&](const Six& six) {
    return length(translation_in(six)) + (reach * length(rotation_in(six)));
  };
  const std::span table = motion.table;
  double speed = 0, ramped = table.empty() ? 0 : extent(six_of(table[0]));
  for (std::size_t row = 0; row + 1 < table.size(); ++row) {
    const double half = (table[row + 1].time - table[row].time) / 2;
    Six at_row{}, midway{};
    for (std::size_t k = 0; k < at_row.size(); ++k) {
      const auto [a, b, c, d] = cubic_after(table, row, k);
      at_row.at(k) = b;
      midway.at(k) = b + (half * ((2 * c) + (3 * half * d)));
    }
    speed = std::max({speed, extent(at_row), extent(midway)});
  }
  for (const FluidSinusoid& wave : motion.sinusoids) {
    speed += extent(six_of(wave)) * one_turn / wave.period;
    ramped += extent(six_of(wave));
  }
  constexpr double steepest_ramp = 1.875;
  return motion.ramp > 0 ? std::max(speed, steepest_ramp * ramped / motion.ramp) : speed;
}

std::vector<Point3f> vertices_at_start(std::string_view subject, const FluidBody& body) {
  check_motion(subject, body.motion);
  std::vector<Point3f> placed{body.vertices.begin(), body.vertices.end()};
  const Six start = progress_at_start(body.motion);
  if (start == Six{}) return placed;
  const vec3d center =
      in_double(body.center.value_or(middle_of(bounds_of(body.vertices, body.triangles))));
  const double half = length(rotation_in(start)) / 2;
  const vec3d axis = sine_of(half) * normalize(rotation_in(start));
  const quatd turn{axis.x, axis.y, axis.z, sine_of(half + (one_turn / 4))};
  for (Point3f& vertex : placed)
    vertex = in_single(center + translation_in(start) + rotate(turn, in_double(vertex) - center));
  return placed;
}

}  // namespace bifold::detail
