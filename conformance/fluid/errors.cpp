#include <utility>

#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/errors");

void check_stopped(bf::Queue& queue, bf::Fluid& fluid) {
  const bf::FluidClock then = fluid.clock(queue);
  fluid.step(queue);
  CHECK_REFUSED(bf::KernelFault, "the fluid has stopped", queue.finish());
  CHECK_REFUSED(bf::KernelFault, "the fluid has stopped", fluid.advance_to(queue, 1000));
  CHECK(fluid.clock(queue) == then);
}

/// Gives one particle that value after two steps, and goes on for several more without waiting.
template <class T>
void check_blow_up(bf::Span<T> bf::FluidArrays::* array, const T& value) {
  bf::Queue queue{device()};
  bf::Fluid fluid = splash(queue);
  take_steps(queue, fluid, 2);
  const auto id = static_cast<u32>(fluid.size() / 3);
  write_for(queue, fluid, id, fluid.arrays().*array, value);
  take_steps(queue, fluid, 3);
  const std::string fault = message_of<bf::KernelFault>([&] { queue.finish(); });
  CHECK_MESSAGE(contains(fault, "blew up in step 3:"), fault);
  CHECK_MESSAGE(contains(fault, "at index " + std::to_string(id) + ")"), fault);
  check_stopped(queue, fluid);
  CHECK_EQ(fluid.clock(queue).steps, 3);
  CHECK_LE(count_not_finite(queue, fluid), 1);
}

TEST_CASE("a value that is not finite is a fault that names the step and the particle") {
  using Arrays = bf::FluidArrays;
  for (const f32 bad : {not_a_number, -unbounded}) {
    INFO("the value ", bad);
    for (const auto array : {&Arrays::positions, &Arrays::velocities, &Arrays::forces})
      check_blow_up(array, {0.1F, bad, 0.1F});
    for (const auto array : {&Arrays::densities, &Arrays::density_rates}) check_blow_up(array, bad);
  }
}

TEST_CASE("a huge force or speed or density is a fault that names the step and the particle") {
  for (const f32 huge : {1e12F, 3e38F}) {
    INFO("the value ", huge);
    check_blow_up(&bf::FluidArrays::forces, {huge, 0, 0});
    check_blow_up(&bf::FluidArrays::velocities, {0, 0, huge});
    check_blow_up(&bf::FluidArrays::densities, huge);
  }
  check_blow_up(&bf::FluidArrays::densities, 0.0F);
}

TEST_CASE("a particle that is moved far away leaves the others as they would be without it") {
  bf::Queue queue{device()};
  const auto others_after_a_step = [&](f32 away) {
    const std::vector<bf::Point3f> start{{0, 0, 0}, {0.1F, 0, 0}, {0, 0.1F, 0}, {5, 0, 0}};
    bf::Fluid fluid{queue, {start}, 0.1F, {.sound_speed = 10.0F}};
    bf::Buffer<bf::Point3f> by_id{queue, start.size()};
    std::vector<bf::Point3f> moved = start;
    moved.back().x = away;
    bf::gather(queue, bf::to_device(queue, moved), fluid.arrays().ids, fluid.arrays().positions);
    for (int step = 0; step < 2; ++step) fluid.step(queue);
    CHECK_LE(fluid.grid().memory_bytes(), std::size_t{18} << 10U);
    bf::scatter(queue, fluid.arrays().positions, fluid.arrays().ids, by_id);
    return bf::to_host(queue, by_id.subspan(0, 3));
  };
  check_bits(others_after_a_step(1e9F), others_after_a_step(5));
}

TEST_CASE("a NaN that a handler writes at any stage does not spread") {
  bf::Queue queue{device()};
  for (const FluidStage stage : all_stages) {
    INFO("after stage ", static_cast<int>(stage));
    bf::Fluid fluid = splash(queue);
    const auto id = static_cast<u32>(fluid.size() / 3);
    bool written = false;
    fluid.after(stage, [&](bf::Queue& given, const bf::FluidArrays& arrays, auto&) {
      if (!std::exchange(written, true))
        write_for(given, fluid, id, arrays.densities, not_a_number);
    });
    take_steps(queue, fluid, 3);
    CHECK_REFUSED(bf::KernelFault, "at index " + std::to_string(id) + ")", queue.finish());
    CHECK_LE(count_not_finite(queue, fluid), 1);
  }
}

TEST_CASE("a time step that is too long is a fault before anything is not finite") {
  bf::Queue queue{device()};
  const Points start = stacked(27, 3, 3), velocities = scattered(27, 1, 1);
  bf::Fluid fluid{queue, {start, velocities}, pitch, {.sound_speed = 40}};
  fluid.replace(FluidStage::time_step, [](bf::Queue& given, auto&, const auto& time_step) {
    bf::fill(given, time_step, 0.02F);
  });
  const std::string fault = message_of<bf::KernelFault>([&] { fluid.advance_to(queue, 1); });
  const std::string step = std::to_string(fluid.clock(queue).steps);
  CHECK_MESSAGE(contains(fault, "blew up in step " + step + ":"), fault);
  CHECK_EQ(count_not_finite(queue, fluid), 0);

  const Points v = by_id(queue, fluid, fluid.arrays().velocities);
  const std::vector<f32> densities = by_id(queue, fluid, fluid.arrays().densities);
  const f32 rest = fluid.options().rest_density;
  std::size_t id = 0;
  while (magnitude(v.at(id)) <= 40 && densities[id] >= rest / 2 && densities[id] <= 2 * rest) ++id;
  CHECK_MESSAGE(contains(fault, "at index " + std::to_string(id) + ")"), fault);
  check_stopped(queue, fluid);
}

TEST_CASE("a time step that is not positive and finite is a fault and no hang") {
  bf::Queue queue{device()};
  const Points start = loners(2);
  for (const f32 bad : {0.0F, -1e-3F, not_a_number, unbounded}) {
    bf::Fluid fluid{queue, {start}, pitch};
    fluid.replace(FluidStage::time_step, [&](bf::Queue& given, auto&, const auto& time_step) {
      bf::fill(given, time_step, bad);
    });
    CHECK_REFUSED(bf::KernelFault, "time step that is not positive and finite",
                  fluid.advance_to(queue, 1));
    check_bits(by_id(queue, fluid, fluid.arrays().positions), start);
  }
}

TEST_CASE("a fluid refuses options that are out of range") {
  using Options = bf::FluidOptions;
  bf::Queue queue{device()};
  const auto refuses = [&](const std::string& cause, const Options& options, f32 spacing = pitch) {
    CHECK_REFUSED(bf::InvalidArgument, "Fluid: " + cause, bf::Fluid{queue, {}, spacing, options});
  };
  struct Limit {
    const char* name;
    f32 Options::* field;
    f32 too_low, too_high;
  };
  for (const Limit& limit :
       {Limit{"rest_density", &Options::rest_density, 0, 1e7F},
        {"viscosity", &Options::viscosity, -1e-3F, 1e10F},
        {"support", &Options::support, 1.99F, 8.01F},
        {"artificial_viscosity", &Options::artificial_viscosity, -0.01F, 10.1F},
        {"density_diffusion", &Options::density_diffusion, -0.01F, 1.01F},
        {"courant_number", &Options::courant_number, 9e-4F, 1.01F}}) {
    for (const f32 value : {limit.too_low, limit.too_high, not_a_number}) {
      Options options;
      options.*limit.field = value;
      refuses(limit.name + std::string{" is "}, options);
    }
  }
  for (const f32 value : {0.0F, -1.0F, 1e7F, not_a_number, unbounded}) {
    refuses("the spacing is ", {}, value);
    refuses("sound_speed is ", {.sound_speed = value});
  }
  refuses("support is 9, but must be from 2 to 8", {.support = 9});
  for (const f32 value : {not_a_number, unbounded})
    refuses("gravity is not finite", {.gravity = {0, 0, value}});
  for (const f32 value : {0.0F, -1.0F, not_a_number, unbounded})
    refuses("the box's sides are 1, ", {.box = bf::Box3f{{0, 0, 0}, {1, value, 1}}});
}

TEST_CASE("a fluid refuses a bad start and names the particle") {
  bf::Queue queue{device()};
  const auto refuses = [&](const std::string& cause, const bf::FluidStart& start) {
    CHECK_REFUSED(bf::InvalidArgument, "Fluid: " + cause,
                  bf::Fluid{queue, start, pitch, {.box = bf::Box3f{{0, 0, 0}, {3, 1, 1}}}});
  };
  const Points three = loners(3);
  refuses("there are 3 positions, but 2 velocities", {three, Points(2)});
  refuses("there are 3 positions, but 4 pressures", {three, {}, std::vector<f32>(4)});
  refuses("there are 0 positions, but 3 velocities", {{}, three});
  refuses("particle 0, at (4, 0, 0), is outside the box", {loners(4)});
  for (const f32 bad : {not_a_number, unbounded}) {
    const Points spoilt{{}, {}, {0, 0, bad}};
    refuses("the position of particle 2 is not finite", {spoilt});
    refuses("the velocity of particle 2 is not finite", {three, spoilt});
    refuses("the pressure of particle 1 is not finite", {three, {}, std::vector<f32>{0, bad, 0}});
  }
}

// Below -ρc²/7, Tait's equation has no density at all.
TEST_CASE("a fluid refuses a start that its sound speed cannot hold") {
  bf::Queue queue{device()};
  const Points two = loners(2);
  const bf::FluidOptions options{.sound_speed = 10};
  for (const f32 pressure : {-2e4F, 1e7F}) {
    CHECK_REFUSED(bf::InvalidArgument, "particle 1",
                  bf::Fluid{queue, {two, {}, std::vector<f32>{0, pressure}}, pitch, options});
  }
  CHECK_REFUSED(bf::InvalidArgument, "particle 1",
                bf::Fluid{queue, {two, Points{{}, {0, 11, 0}}}, pitch, options});
}

TEST_CASE("[two devices] a fluid refuses a queue of another device") {
  bf::Queue here{device()};
  bf::Queue there{bf::devices()[device().info().index == 0 ? 1 : 0]};
  bf::Fluid fluid{here, {}, pitch};
  const std::string cause = "but the queue is on another device";
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.step(there));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.advance_to(there, 1));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.clock(there));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.pressures(there, {}));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.set_obstacles(there, {}, {}));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.attach<u8>(there, "dye", {}));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.run_built_in(there, FluidStage::sort));
  CHECK_REFUSED(bf::InvalidArgument, cause, fluid.save(there, ""));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
