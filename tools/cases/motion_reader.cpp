#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "columns.hpp"
#include "lines.hpp"
#include "readers.hpp"
#include "rotation.hpp"

namespace cases {
namespace {

constexpr std::size_t most_keyframes = 1'000'000;

/// What a table's column may hold: the time, the parts of a pose, or nothing that is used.
constexpr std::array<std::string_view, 8> column_roles{
    "time",        pose_names[0], pose_names[1], pose_names[2],
    pose_names[3], pose_names[4], pose_names[5], ""};
constexpr std::size_t unused_role = 7;

enum class Dimension { time, length, angle };

Dimension dimension_of(std::size_t role) {
  return role == 0 ? Dimension::time : role < 4 ? Dimension::length : Dimension::angle;
}

struct Unit {
  std::string_view names;
  Dimension dimension;
  double size;
};

constexpr std::array<Unit, 14> known_units{
    {{" s sec secs second seconds ", Dimension::time, 1},
     {" ms msec millisecond milliseconds ", Dimension::time, 1e-3},
     {" us µs μs microseconds ", Dimension::time, 1e-6},
     {" min mins minute minutes ", Dimension::time, 60},
     {" h hr hour hours ", Dimension::time, 3600},
     {" m metre metres meter meters ", Dimension::length, 1},
     {" cm centimetres centimeters ", Dimension::length, 1e-2},
     {" mm millimetres millimeters ", Dimension::length, 1e-3},
     {" um µm μm microns ", Dimension::length, 1e-6},
     {" in inch inches ", Dimension::length, 0.0254},
     {" ft feet ", Dimension::length, 0.3048},
     {" deg degs degree degrees ° º \xb0 ", Dimension::angle, radians_a_degree},
     {" mrad ", Dimension::angle, 1e-3},
     {" rad rads radian radians ", Dimension::angle, 1}}};

const Unit* unit_named(std::string_view name) {
  const auto* const found = std::ranges::find_if(known_units, [&](const Unit& unit) {
    return unit.names.find(' ' + formats::lower_case(name) + ' ') != std::string_view::npos;
  });
  return found == known_units.end() ? nullptr : found;
}

/// A unit may also be the last word of a name, as in x_mm or Degrees.
formats::Heading with_unit_apart(formats::Heading heading) {
  const std::size_t mark = heading.name.find_last_of(" _/");
  const std::string last = heading.name.substr(mark + 1);
  const bool is_height = formats::lower_case(heading.name) == "h";
  if (heading.unit.empty() && !is_height && unit_named(last) != nullptr)
    heading = {heading.name.substr(0, mark == std::string::npos ? 0 : mark), last};
  heading.name = formats::lower_case(formats::trimmed(heading.name));
  std::ranges::replace(heading.name, ' ', '_');
  return heading;
}

std::size_t role_named(const std::string& name) {
  if (name == "t") return 0;
  return std::min(
      static_cast<std::size_t>(std::ranges::find(column_roles, name) - column_roles.begin()),
      unused_role);
}

bool is_for_notes(const std::string& name) {
  return name.empty() || name.starts_with("note") || name.starts_with("remark") ||
         name.starts_with("comment");
}

struct Column {
  std::size_t role;
  double unit;  ///< In seconds, metres or radians.
};

Column column_of(std::size_t role, const std::string& unit_name = "") {
  const Dimension dimension = dimension_of(role);
  if (unit_name.empty() || unit_name == "-")
    return {role, dimension == Dimension::angle ? radians_a_degree : 1};
  const Unit* const unit = unit_named(unit_name);
  if (unit == nullptr || unit->dimension != dimension)
    formats::refuse(formats::excerpt(unit_name), " is not a unit of ", column_roles[role],
                    "; use s, ms, us, min or h; m, cm, mm, um, in or ft; and deg, rad or mrad");
  return {role, unit->size};
}

void check_roles(std::span<const std::size_t> roles) {
  for (std::size_t role = 0; role < unused_role; ++role) {
    if (std::ranges::count(roles, role) > 1)
      formats::refuse("two columns are ", column_roles[role]);
  }
  if (std::ranges::count(roles, 0U) == 0 ||
      std::ranges::count(roles, unused_role) + 1 == std::ssize(roles))
    formats::refuse(
        "the table needs a column of the time and one of the motion. Say what each column is, as "
        "in columns = [\"time\", \"x\", \"rotation_z\"]");
}

/// `given` is what the case says, if anything.
std::vector<std::size_t> roles_of(std::span<const formats::Heading> headings,
                                  std::vector<std::size_t> given) {
  if (!given.empty() && given.size() != headings.size())
    formats::refuse("the table has ", headings.size(), " columns, but the case's \"columns\" has ",
                    given.size(), "; write \"\" for one that is not used");
  std::vector<std::size_t> named;
  for (const formats::Heading& heading : headings) named.push_back(role_named(heading.name));
  if (given.empty()) {
    check_roles(named);
    // To pass over a column called "roll" would silently lose a part of the motion.
    for (std::size_t i = 0; i < named.size(); ++i) {
      if (named[i] == unused_role && !is_for_notes(headings[i].name))
        formats::refuse("the column ", formats::excerpt(headings[i].name),
                        " is not known. Say what each column is, with \"\" for one that is not "
                        "used, as in columns = [\"time\", \"x\", \"\"]");
    }
    return named;
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] != unused_role && given[i] != named[i] &&
        (given[i] == 0 ? std::ranges::count(named, 0U) > 0 : named[i] == 0))
      formats::refuse("the header has the time in another column than the case's \"columns\"");
  }
  return given;
}

void add_keyframe(std::vector<bf::FluidKeyframe>& table, std::span<const Column> columns,
                  std::span<const double> row, std::size_t line) {
  std::array<double, column_roles.size()> values{};
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!std::isfinite(row[i])) formats::refuse_line(line, "a motion's numbers must be finite");
    values[columns[i].role] = columns[i].unit * row[i];
  }
  if (!table.empty() && values[0] <= table.back().time)
    formats::refuse_line(line, "the time must rise from row to row, but ", values[0], " follows ",
                         table.back().time);
  table.push_back(
      {values[0], {values[1], values[2], values[3]}, {values[4], values[5], values[6]}});
}

std::vector<bf::FluidKeyframe> table_in_file(const std::filesystem::path& path,
                                             const std::vector<std::size_t>& given) {
  std::vector<Column> columns;
  std::vector<bf::FluidKeyframe> table;
  const auto choose = [&](std::vector<formats::Heading> headings) {
    std::ranges::transform(headings, headings.begin(), with_unit_apart);
    const std::vector<std::size_t> roles = roles_of(headings, given);
    std::vector<std::size_t> used;
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (roles[i] == unused_role) continue;
      used.push_back(i);
      columns.push_back(column_of(roles[i], headings[i].unit));
    }
    return used;
  };
  formats::read_columns(path, choose, [&](std::span<const double> row, std::size_t line) {
    if (table.size() == most_keyframes)
      formats::refuse_line(line, "a motion has at most ", most_keyframes, " rows");
    add_keyframe(table, columns, row, line);
  });
  return table;
}

void blaming_table(const Value& value, const auto& work) try {
  work();
} catch (const formats::Refusal& refusal) {
  value.refuse(refusal.what());
}

std::vector<bf::FluidKeyframe> read_table(const Value& motion, const Value& rows) {
  std::vector<std::size_t> roles;
  if (const auto given = rows.is_text() ? motion.find("columns") : motion.at("columns")) {
    for (const Value& name : given->items(1000)) roles.push_back(name.choice(column_roles));
    blaming_table(*given, [&] { check_roles(roles); });
  }
  std::vector<bf::FluidKeyframe> table;
  if (rows.is_text()) {
    const std::filesystem::path path = rows.file();
    table = rows.blaming([&] { return table_in_file(path, roles); });
    rows.hash(table);
  } else {
    std::vector<Column> columns(roles.size());
    std::ranges::transform(roles, columns.begin(),
                           [](std::size_t role) { return column_of(role); });
    for (const Value& row : rows.items(most_keyframes))
      blaming_table(row, [&] { add_keyframe(table, columns, row.numbers(columns.size()), 0); });
  }
  if (table.size() < 2) rows.refuse("a table needs two rows or more");
  return table;
}

bf::FluidSinusoid read_sinusoid(const Value& given) {
  given.allow_keys({"period", "translation", "rotation", "phase"});
  bf::FluidSinusoid sinusoid{.period = given.at("period").positive()};
  const auto translation = given.find("translation");
  const auto rotation = given.find("rotation");
  if (!translation && !rotation) given.refuse("give a translation, a rotation or both");
  if (translation) sinusoid.translation = translation->triple();
  if (rotation) sinusoid.rotation = rotation->triple();
  for (double& angle : sinusoid.rotation) angle *= radians_a_degree;
  if (const auto phase = given.find("phase")) sinusoid.phase = radians_a_degree * phase->number();
  return sinusoid;
}

}  // namespace

bf::FluidMotion read_motion(const Value& motion) {
  motion.allow_keys({"sinusoid", "table", "columns", "start", "ramp"});
  bf::FluidMotion made;
  if (const auto sinusoids = motion.find("sinusoid")) {
    for (const Value& sinusoid : sinusoids->items(1000))
      made.sinusoids.push_back(read_sinusoid(sinusoid));
  }
  if (const auto rows = motion.find("table")) {
    made.table = read_table(motion, *rows);
  } else {
    motion.forbid_keys({"columns"}, "there is no table");
  }
  if (is_at_rest(made)) motion.refuse("give a sinusoid, a table or both");
  if (const auto start = motion.find("start")) made.start = start->not_negative();
  if (const auto ramp = motion.find("ramp")) made.ramp = ramp->not_negative();
  return made;
}

}  // namespace cases
