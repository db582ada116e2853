#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>

#include "harness/generator.hpp"
#include "harness/temporary_file.hpp"
#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/files");

struct FluidFile : TemporaryFile {
  void check_refused(bf::Queue& queue, const std::string& bytes, const std::string& cause) const {
    std::ofstream{path, std::ios::binary} << bytes;
    CHECK_REFUSED(bf::FileError, "Fluid::load: " + path.string() + ": " + cause,
                  bf::Fluid::load(queue, path));
  }
};

/// Makes writing fail beyond a file's first bytes, as a full disk would, for a scope.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : old_handler_{std::signal(SIGXFSZ, SIG_IGN)} {
    getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit lower{bytes, old_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_limit_);
    static_cast<void>(std::signal(SIGXFSZ, old_handler_));
  }

 private:
  rlimit old_limit_{};
  void (*old_handler_)(int);
};

constexpr std::string_view fluid_heading = "bifold fluid 2\n";

/// After the heading, each field is its length and its bytes. The last 8 bytes are the checksum.
std::vector<std::string> fields_in(const std::string& file) {
  std::vector<std::string> fields;
  for (std::size_t at = fluid_heading.size(); at + sizeof(u64) < file.size();) {
    u64 length = 0;
    std::memcpy(&length, &file[at], sizeof length);
    fields.push_back(file.substr(at + sizeof length, length));
    at += sizeof length + length;
  }
  return fields;
}

template <class T>
std::string text_of(T value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  return {bytes.begin(), bytes.end()};
}

std::string file_of(const std::vector<std::string>& fields) {
  std::string file{fluid_heading};
  for (const std::string& field : fields) file += text_of<u64>(field.size()) + field;
  return file + text_of(fnv1a(std::as_bytes(std::span{file})));
}

TEST_CASE("a loaded fluid goes on with the same bits and its obstacles and attached arrays") {
  bf::Queue queue{device()};
  const FluidFile file;
  bf::Fluid fluid = splash(queue);
  const auto check_attached = [&](const bf::Fluid& owner, const auto& values) {
    using T = std::ranges::range_value_t<decltype(values)>;
    check_bits(by_id(queue, owner, owner.attached<T>(std::to_string(sizeof(T)))), values);
  };
  const auto bytes = random_values<u8>(fluid.size());
  const auto triples = random_values<Record<3>>(fluid.size());
  const auto words = random_values<u32>(fluid.size());
  const auto records = random_values<Record<12>>(fluid.size());
  fluid.attach<u8>(queue, "1", bytes);
  fluid.attach<Record<3>>(queue, "3", triples);
  fluid.attach<u32>(queue, "4", words);
  fluid.attach<Record<12>>(queue, "12", records);
  take_steps(queue, fluid, 30);
  fluid.save(queue, file.path);

  bf::Fluid loaded = bf::Fluid::load(queue, file.path);
  check_bits(state_of(queue, loaded), state_of(queue, fluid));
  bf::Buffer<bf::FluidLoad> loads{queue, 4};
  fluid.loads(queue, loads.subspan(0, 2));
  loaded.loads(queue, loads.subspan(2));
  check_bits(bf::to_host(queue, loads.subspan(2)), bf::to_host(queue, loads.subspan(0, 2)));
  take_steps(queue, fluid, 30);
  take_steps(queue, loaded, 30);
  check_bits(state_of(queue, loaded), state_of(queue, fluid));
  CHECK(loaded.attached_names() == fluid.attached_names());
  check_attached(loaded, bytes);
  check_attached(loaded, triples);
  check_attached(loaded, words);
  check_attached(loaded, records);
}

TEST_CASE("a loaded fluid goes on with the same bits as its tank and its bodies move") {
  bf::Queue queue{device()};
  const FluidFile file;
  for (const bool is_periodic : {false, true}) {
    CAPTURE(is_periodic);
    bf::Fluid fluid = harbour(queue, is_periodic);
    for (const int steps : {0, 15}) {
      take_steps(queue, fluid, steps);
      fluid.save(queue, file.path);
      bf::Fluid loaded = bf::Fluid::load(queue, file.path);
      check_bits(state_of(queue, loaded), state_of(queue, fluid));
      take_steps(queue, fluid, 5);
      take_steps(queue, loaded, 5);
      check_bits(state_of(queue, loaded), state_of(queue, fluid));
      check_bits(loads_of(queue, loaded), loads_of(queue, fluid));
    }
  }
}

TEST_CASE("with no box the sound speed follows the tank and the bodies in either order") {
  bf::Queue queue{device()};
  const FluidFile file;
  const Points drop{{0, 0, 0}};
  const Point3f pivot{100, 0, 0};
  const Mesh vessel = cuboid({{97, -4, 0}, {101, 1, 12}});
  const bf::FluidMotion spin{.table = {{0}, {1, {}, {0, 0, 2}}}};
  const auto made = [&] { return bf::Fluid{queue, {drop}, pitch, {.gravity = weightless}}; };
  bf::Fluid bodies_first = made(), tank_first = made();
  bodies_first.set_obstacles(queue, vessel.vertices, vessel.triangles);
  bodies_first.set_tank_motion(queue, spin, pivot);
  tank_first.set_tank_motion(queue, spin, pivot);
  tank_first.save(queue, file.path);
  bf::Fluid loaded = bf::Fluid::load(queue, file.path);
  tank_first.set_obstacles(queue, vessel.vertices, vessel.triangles);
  loaded.set_obstacles(queue, vessel.vertices, vessel.triangles);
  // The farthest corner is 13 m from the pivot.
  for (const bf::Fluid* fluid : {&bodies_first, &tank_first, &loaded})
    CHECK_EQ(fluid->options().sound_speed.value_or(0), 10 * 2 * 13);
}

TEST_CASE("a fluid of no particles is saved with all its options") {
  bf::Queue queue{device()};
  const FluidFile file;
  const bf::Box3f cuboid{{1, 2, 3}, {4, 5, 6}};
  for (const auto& box : {std::optional{cuboid}, std::optional<bf::Box3f>{}}) {
    const bf::Arithmetic arithmetic = box ? bf::Arithmetic::fast : bf::Arithmetic::strict;
    bf::Fluid fluid{queue, {}, 0.5F, {box, {7, 8, 9}, 10, 11, 12, 3, 4, 0.75F, 0.125F, arithmetic}};
    fluid.attach<u16>(queue, "dye", {});
    fluid.save(queue, file.path);
    const bf::Fluid loaded = bf::Fluid::load(queue, file.path);
    const bf::FluidOptions& got = loaded.options();
    CHECK_EQ(loaded.size(), 0);
    CHECK(loaded.attached<u16>("dye").empty());
    CHECK(got.box == box);
    CHECK(got.arithmetic == arithmetic);
    check_bits<f32>({loaded.spacing(), got.gravity.x, got.gravity.y, got.gravity.z,
                     got.rest_density, got.viscosity, got.sound_speed.value_or(0), got.support,
                     got.artificial_viscosity, got.density_diffusion, got.courant_number},
                    {0.5F, 7, 8, 9, 10, 11, 12, 3, 4, 0.75F, 0.125F});
  }
}

TEST_CASE("a file that is missing or foreign or newer or damaged is refused with the cause") {
  bf::Queue queue{device()};
  const FluidFile file;
  CHECK_REFUSED(bf::FileError, "cannot open it: No such file", bf::Fluid::load(queue, file.path));
  CHECK_REFUSED(bf::FileError, "Is a directory", bf::Fluid::load(queue, file.folder));
  const Points start = loners(2);
  bf::Fluid{queue, {start}, pitch}.save(queue, file.path);
  const std::string good = file.read(), body = good.substr(fluid_heading.size());

  file.check_refused(queue, "", "it is empty");
  for (const char* heading : {"", "ply\n", "bifold index 1\n", "bifold fluid 0\n"})
    file.check_refused(queue, heading + body, "it is not a saved fluid");
  file.check_refused(queue, "bifold fluid 3\n" + body,
                     "it has format 3, but this version of Bifold reads only up to 2");
  file.check_refused(queue, good + '\n', "it is damaged");
  for (std::size_t at = 1; at < good.size(); ++at) {
    INFO("at byte ", at);
    const std::string cause = at < fluid_heading.size() ? "it " : "it is damaged or cut short";
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << (at % 8)));
    file.check_refused(queue, flipped, cause);
    file.check_refused(queue, good.substr(0, at), cause);
  }
}

TEST_CASE("a file with a right checksum and wrong contents is refused") {
  bf::Queue queue{device()};
  const FluidFile file;
  const Points start = loners(2);
  bf::Fluid fluid{queue, {start}, pitch};
  const Mesh mesh = ball({}, 0.5F, 0);
  fluid.set_obstacles(queue, mesh.vertices, mesh.triangles);
  fluid.attach<u16>(queue, "dye", std::vector<u16>(2));
  fluid.save(queue, file.path);
  const std::vector<std::string> good = fields_in(file.read());
  REQUIRE((file_of(good) == file.read()));

  // The array's three fields come last: its name, its elements' size, and its elements.
  const std::size_t name = good.size() - 3;
  for (std::size_t i = 0; i < good.size(); ++i) {
    INFO("field ", i);
    std::vector<std::string> fields = good;
    fields[i] += '\0';
    if (i == name) continue;
    file.check_refused(queue, file_of(fields), "it is damaged: the field of ");
    fields.resize(i);
    file.check_refused(queue, file_of(fields), "it is damaged: it ends before");
  }

  const auto refuses = [&](const std::string& cause, std::size_t field, std::size_t at,
                           auto value) {
    std::vector<std::string> fields = good;
    fields.at(field).replace(at, sizeof value, text_of(value));
    file.check_refused(queue, file_of(fields), "it is damaged: " + cause);
  };
  refuses("the spacing is -1", 0, 0, -1.0F);
  refuses("its time is", 2, sizeof(u64), not_a_number);
  refuses("the ids", 3, 0, u32{2});
  refuses("the ids", 3, 0, std::array<u32, 2>{1, 1});
  constexpr std::size_t vertices = 14;
  refuses("vertex 0", vertices, 0, unbounded);
  refuses("triangle 0 has vertex 24", vertices + 1, 0, u32{24});
  refuses("the bodies do not share out", vertices + 2, 0, u32{7});
  refuses("a number in the bodies' states", vertices + 3, 0, unbounded);
  refuses("a body is of no known kind", vertices + 3, 120, u32{3});
  refuses("the mass is 0", vertices + 3, 120, u32{2});
  refuses("a body lacks its state, its mass or its motion", vertices + 6, 16, u32{1});
  for (const u64 size : {u64{0}, (u64{1} << 63U) + 2})
    refuses("an attached array has a bad size", name + 1, 0, size);
}

TEST_CASE("a save that fails leaves the old file and no other") {
  bf::Queue queue{device()};
  const FluidFile file;
  bf::Fluid fluid = splash(queue);
  fluid.save(queue, file.path);
  const std::string old = file.read();
  fluid.step(queue);
  queue.finish();
  CHECK_REFUSED(bf::FileError, "cannot write it: No such file",
                fluid.save(queue, file.folder / "absent" / "state"));
  CHECK_REFUSED(bf::FileError, "cannot write it: File too large", [&] {
    const FileSizeLimit limit{old.size() / 2};
    fluid.save(queue, file.path);
  }());
  CHECK((file.read() == old));
  CHECK_EQ(std::distance(std::filesystem::directory_iterator{file.folder}, {}), 1);
}

TEST_CASE("a fluid that has blown up does not replace its last good file") {
  bf::Queue queue{device()};
  const FluidFile file;
  bf::Fluid fluid = splash(queue);
  fluid.save(queue, file.path);
  const std::string old = file.read();
  write_for(queue, fluid, 0, fluid.arrays().densities, not_a_number);
  fluid.step(queue);
  CHECK_REFUSED(bf::KernelFault, "blew up in step 1", fluid.save(queue, file.path));
  CHECK_THROWS_AS(fluid.save(queue, file.path), bf::Error);
  CHECK((file.read() == old));
}

TEST_CASE("[random] a fluid with any moving bodies restarts with the same bits and loads") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const auto within = [&](f64 most) { return most * ((generator.below(9) / 4.0) - 1); };
    const auto any_motion = [&](f64 angle) {
      bf::FluidMotion motion{.start = generator.one_of({0.0, 0.002}),
                             .ramp = generator.one_of({0.0, 0.004, 0.1})};
      if (generator.toss()) motion.table = {{0}, {0.02, {within(0.002)}}, {0.1, {0, within(0.02)}}};
      if (generator.toss()) motion.sinusoids = {{0.5, {within(0.02)}, {0, 0, within(angle)}}};
      return motion;
    };
    const bool is_periodic = generator.toss();
    const Points positions = stacked(generator.size(80), 10, 4);
    bf::Fluid fluid{queue,
                    {positions},
                    pitch,
                    {.box = bf::Box3f{{}, {1, 1, 0.4F}},
                     .periodic = {is_periodic, false, false},
                     .no_slip = generator.toss()}};
    const std::array meshes{cuboid({{0.1F, 0.21F, 0.1F}, {0.3F, 0.35F, 0.3F}}),
                            ball({0.43F, 0.33F, 0.2F}, 0.12F, 0)};
    std::vector<bf::FluidBody> bodies;
    for (const Mesh& mesh : meshes) {
      bf::FluidBody& body = bodies.emplace_back(bf::FluidBody{mesh.vertices, mesh.triangles});
      if (generator.toss()) {
        body.motion = any_motion(0.1);
      } else {
        body.floating = {.density = generator.one_of({50.0F, 500.0F, 5000.0F}),
                         .velocity = {static_cast<f32>(within(1)), 0, 0},
                         .locked_rotation = {generator.toss(), generator.toss(), false}};
      }
    }
    fluid.set_bodies(queue, bodies);
    fluid.set_tank_motion(queue, any_motion(is_periodic ? 0 : 0.05));
    take_steps(queue, fluid, static_cast<int>(generator.below(4)));

    const FluidFile file;
    fluid.save(queue, file.path);
    bf::Fluid loaded = bf::Fluid::load(queue, file.path);
    check_bits(loads_of(queue, loaded), loads_of(queue, fluid));
    take_steps(queue, fluid, 3);
    take_steps(queue, loaded, 3);
    check_bits(state_of(queue, loaded), state_of(queue, fluid));
    check_bits(loads_of(queue, loaded), loads_of(queue, fluid));
    CHECK_EQ(count_not_finite(queue, fluid), 0);
  });
}

TEST_CASE("[random] a fluid stays finite and in its box, and restarts with the same bits") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t count = generator.size(300);
    const std::array<std::size_t, 2> layer{1 + generator.below(8), 1 + generator.below(8)};
    const auto side = [&](std::size_t pitches) {
      return pitch * (static_cast<f32>(pitches) + (static_cast<f32>(generator.below(16)) / 8));
    };
    const std::size_t widest = std::max(layer[0], layer[1]);
    const bf::Box3f box{{},
                        {side(widest), side((count / (layer[0] * layer[1])) + 1), side(widest)}};
    const Points positions = stacked(count, layer[0], layer[1]);
    bf::Fluid fluid{queue,
                    {positions},
                    pitch,
                    {.box = box, .support = generator.one_of({2.5F, 3.0F, 4.0F, 5.0F})}};
    take_steps(queue, fluid, static_cast<int>(generator.below(20)));

    const FluidFile file;
    fluid.save(queue, file.path);
    bf::Fluid loaded = bf::Fluid::load(queue, file.path);
    take_steps(queue, fluid, 10);
    take_steps(queue, loaded, 10);
    check_bits(state_of(queue, loaded), state_of(queue, fluid));
    CHECK_EQ(count_not_finite(queue, fluid), 0);
    CHECK_EQ(count_outside(bf::to_host(queue, fluid.arrays().positions), box), 0);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
