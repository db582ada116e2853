#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "lines.hpp"
#include "readers.hpp"
#include "rotation.hpp"

namespace cases {
namespace {

constexpr std::size_t most_bodies = 1000;
constexpr std::size_t most_sensors = 10'000;
constexpr std::size_t most_blocks = 100;

std::array<bool, 3> read_axes(const Value& given) {
  const std::vector<bool> is_chosen = given.choices(axis_names);
  return {is_chosen[0], is_chosen[1], is_chosen[2]};
}

/// The library checks the options whenever it lays out water, so this asks it for one particle.
void check_physics(const Value& blamed, float spacing, const bf::FluidOptions& physics) {
  const bf::Box3f box = physics.box.value_or(bf::Box3f{{}, {spacing, spacing, spacing}});
  const double side = spacing;
  const bf::vec3d far = widened(box.low) + bf::vec3d{side, side, side};
  const auto [x, y, z] = narrowed(far);
  const bf::Box3f corner{
      box.low, {std::min(x, box.high.x), std::min(y, box.high.y), std::min(z, box.high.z)}};
  blamed.blaming([&] { return bf::water_lattice(corner, spacing, physics); });
}

void read_domain(const Value& root, std::optional<float> spacing, Case& setup) {
  const Value given_spacing = root.at("spacing");
  setup.spacing = spacing.value_or(static_cast<float>(given_spacing.positive()));
  check_physics(given_spacing, setup.spacing, {});
  setup.time = root.at("time").positive();
  if (const auto up = root.find("up")) setup.up = up->choice(axis_names);

  const Value box = root.at("box");
  setup.box = box.box();
  const auto& [low, high] = setup.box;
  const float thinnest = std::min({high.x - low.x, high.y - low.y, high.z - low.z});
  if (thinnest < 0.99F * setup.spacing)
    box.refuse("a side is ", thinnest, " m long, which is under the spacing of ", setup.spacing,
               " m");
  if (std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z}) > 0x1p17F * setup.spacing)
    box.refuse(
        "it reaches over 2^17 spacings from the origin, where a float cannot follow the water; "
        "move the origin, or raise the spacing of ",
        setup.spacing, " m");
  setup.physics.box = setup.box;
}

bf::Point3f downwards(std::size_t up, double size) {
  bf::vec3d vector{};
  vector[static_cast<int>(up)] = -size;
  return narrowed(vector);
}

void read_physics(const Value& given, Case& setup) {
  given.allow_keys({"gravity", "rest_density", "viscosity", "sound_speed", "support",
                    "artificial_viscosity", "density_diffusion", "courant_number", "periodic",
                    "no_slip", "free_slip"});
  bf::FluidOptions& physics = setup.physics;
  const auto set = [&](std::string_view key, const auto& assign) {
    const auto value = given.find(key);
    if (!value) return;
    assign(*value);
    check_physics(*value, setup.spacing, physics);
  };
  const auto set_number = [&](std::string_view key, auto& option) {
    set(key, [&](const Value& value) { option = static_cast<float>(value.number()); });
  };
  set("gravity", [&](const Value& value) {
    physics.gravity = value.is_list() ? value.point() : downwards(setup.up, value.not_negative());
  });
  set_number("rest_density", physics.rest_density);
  set_number("viscosity", physics.viscosity);
  set_number("sound_speed", physics.sound_speed);
  set_number("support", physics.support);
  set_number("artificial_viscosity", physics.artificial_viscosity);
  set_number("density_diffusion", physics.density_diffusion);
  set_number("courant_number", physics.courant_number);
  set("no_slip", [&](const Value& value) { physics.no_slip = value.flag(); });
  if (!physics.no_slip)
    given.forbid_keys({"free_slip"}, "every wall slips already, unless no_slip = true");
  set("free_slip", [&](const Value& value) { physics.free_slip = read_axes(value); });
  set("periodic", [&](const Value& value) { physics.periodic = read_axes(value); });
}

Tank read_tank(const Value& given, const Case& setup) {
  given.allow_keys({"motion", "pivot"});
  const auto motion = given.find("motion");
  Tank tank{motion ? read_motion(*motion) : bf::FluidMotion{}, {}};
  const auto turns = [](const auto& part) { return part.rotation != std::array<double, 3>{}; };
  if (std::ranges::any_of(tank.motion.table, turns) ||
      std::ranges::any_of(tank.motion.sinusoids, turns)) {
    if (setup.physics.periodic != std::array<bool, 3>{})
      given.refuse("a tank with a periodic axis cannot turn");
    tank.pivot = given.at("pivot").point();
  } else if (const auto pivot = given.find("pivot")) {
    tank.pivot = pivot->point();
  }
  return tank;
}

/// The names so far, each of which starts some columns of the series.
class Names {
 public:
  std::string read(const Value& owner) {
    const Value given = owner.at("name");
    std::string name = given.text();
    const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
    if (name.empty() || name.size() > 200 || formats::trimmed(name) != name ||
        std::ranges::any_of(name, is_control))
      given.refuse("a name has 1 to 200 bytes, no control character, and no blank at either end");
    if (!values_.emplace(name, given).second) given.refuse("another has the name \"", name, '"');
    return name;
  }

  /// A sensor may also clash with a body's column, or with the time.
  void check(std::vector<std::string> columns) const {
    std::ranges::sort(columns);
    const auto twice = std::ranges::adjacent_find(columns);
    if (twice == columns.end()) return;
    const auto sensor = values_.find(*twice);
    (sensor == values_.end() ? values_.at("tank") : sensor->second)
        .refuse("the series has another column \"", *twice, '"');
  }

 private:
  std::map<std::string, Value> values_;
};

std::size_t body_named(const Value& given, const Case& setup) {
  const std::string name = given.text();
  const auto found = std::ranges::find(setup.bodies, name, &Body::name);
  if (found == setup.bodies.end()) given.refuse("there is no body \"", name, '"');
  return static_cast<std::size_t>(found - setup.bodies.begin());
}

void read_water(const Value& given, Case& setup) {
  std::size_t places = 0;
  for (const Value& block : given.items(most_blocks)) {
    block.allow_keys({"box", "inside"});
    const Value box = block.at("box");
    bf::WaterBlock& water = setup.water.emplace_back(bf::WaterBlock{box.box()});
    setup.water_lines.push_back(box.line());
    places +=
        box.blaming([&] { return bf::water_lattice(water.box, setup.spacing, setup.physics); })
            .size();
    if (places >> 30U != 0)
      box.refuse("the water has ", places, " particles, but a fluid takes fewer than 2^30");
    if (const auto vessel = block.find("inside")) water.inside = body_named(*vessel, setup);
  }
  if (setup.water.empty()) given.refuse("there is none");
}

Sensor read_sensor(const Value& given, const Case& setup, Names& names) {
  const Value at = given.at("at");
  Sensor sensor{names.read(given), at.point()};
  const bf::vec3d above = widened(sensor.at) - widened(setup.box.low);
  const bf::vec3d below = widened(setup.box.high) - widened(sensor.at);
  if (std::min({above.x, above.y, above.z, below.x, below.y, below.z}) < -0.005 * setup.spacing)
    at.refuse("the point is outside the box");
  if (const auto field = given.find("field"))
    sensor.field = static_cast<Field>(field->choice(std::span{field_names}.first(5)));
  if (const auto body = given.find("on")) sensor.body = body_named(*body, setup);
  return sensor;
}

void read_look(const Value& given, std::size_t up, Look& look) {
  if (const auto field = given.find("field"))
    look.field = static_cast<Field>(field->choice(field_names));
  if (const auto range = given.find("range")) {
    const std::vector<double> ends = range->numbers(2);
    const auto [low, high] =
        look.range.emplace(std::array{static_cast<float>(ends[0]), static_cast<float>(ends[1])});
    if (low >= high) range->refuse("the first end must be below the second");
  }
  if (const auto from = given.find("view_from")) {
    const bf::vec3d direction = widened(look.view_from.emplace(from->point()));
    if (std::abs(direction[static_cast<int>(up)]) >= 0.999999 * length(direction))
      from->refuse("the direction must be neither zero nor vertical");
  }
  if (const auto cutaway = given.find("cutaway")) look.cutaway = cutaway->flag();
  if (const auto size = given.find("size")) {
    const std::vector<double> sides = size->numbers(2);
    for (std::size_t i = 0; i < 2; ++i) {
      if (sides[i] < 1 || sides[i] > 4096 || sides[i] != std::floor(sides[i]))
        size->refuse("each side is a whole number of pixels, from 1 to 4096");
      look.size[i] = static_cast<std::uint32_t>(sides[i]);
    }
  }
}

Output read_output(const Value& given, const Case& setup) {
  given.allow_keys({"series_every", "frames_every", "vtk", "pictures", "field", "range",
                    "view_from", "cutaway", "size"});
  Output output;
  if (const auto every = given.find("series_every")) output.series_every = every->positive();
  if (const auto every = given.find("frames_every")) {
    const double frames = setup.time / output.frames_every.emplace(every->positive());
    if (frames > most_frames)
      every->refuse("that makes ", std::floor(frames), " frames, but at most 100000 are written");
  }
  if (const auto vtk = given.find("vtk")) output.has_vtk = vtk->flag();
  if (const auto pictures = given.find("pictures")) output.has_pictures = pictures->flag();
  read_look(given, setup.up, output.look);
  return output;
}

std::vector<Value> items_of(const Value& root, std::string_view key, std::size_t most) {
  const auto list = root.find(key);
  return list ? list->items(most) : std::vector<Value>{};
}

}  // namespace

Case read_case(const std::filesystem::path& path, std::optional<float> spacing) {
  Document document{path};
  const Value root{document};
  root.allow_keys({"spacing", "time", "box", "up", "water", "body", "tank", "physics", "gauge",
                   "probe", "output"});
  Case setup;
  read_domain(root, spacing, setup);
  setup.physics.gravity = downwards(setup.up, -setup.physics.gravity.y);
  if (const auto physics = root.find("physics")) read_physics(*physics, setup);
  if (const auto tank = root.find("tank")) setup.tank = read_tank(*tank, setup);
  if (const auto output = root.find("output")) setup.output = read_output(*output, setup);

  Names names;
  for (const Value& given : items_of(root, "body", most_bodies)) {
    Body body = read_body(given, setup);
    body.name = names.read(given);
    setup.bodies.push_back(std::move(body));
  }
  for (const Value& gauge : items_of(root, "gauge", most_sensors)) {
    gauge.allow_keys({"name", "at", "on"});
    setup.gauges.push_back(read_sensor(gauge, setup, names));
  }
  for (const Value& probe : items_of(root, "probe", most_sensors)) {
    probe.allow_keys({"name", "at", "on", "field"});
    setup.probes.push_back(read_sensor(probe, setup, names));
  }
  names.check(setup.columns());
  read_water(root.at("water"), setup);

  setup.files = document.files;
  for (const auto& [key, hash] : document.hashes) setup.fingerprints[key] = hash.text();
  setup.fingerprints.erase("time");
  setup.fingerprints["spacing"] = formats::shortest_text(setup.spacing);
  return setup;
}

}  // namespace cases
