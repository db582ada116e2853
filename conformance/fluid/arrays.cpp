#include <numeric>

#include "scenes.hpp"

namespace conformance::fluids {
namespace {

TEST_SUITE_BEGIN("fluid/arrays");

const bf::FluidOptions in_space{.gravity = weightless, .sound_speed = 20};

bool is_near(Vector got, Vector wanted) { return magnitude(got - wanted) < 1e-4; }

TEST_CASE("particles keep their ids as they pass one another") {
  bf::Queue queue{device()};
  Points start = loners(up_to(50)), velocities;
  for (Point3f& point : start) {
    velocities.push_back({0, 0, point.x / 8});
    point.z = -point.x / 80;
  }
  bf::Fluid fluid{queue, {start, velocities}, pitch, in_space};
  const std::vector<u32> first_order = bf::to_host(queue, fluid.arrays().ids);
  fluid.advance_to(queue, 0.2);

  std::vector<u32> ids = bf::to_host(queue, fluid.arrays().ids), each(start.size());
  if (ids.size() >= 50) CHECK(ids != first_order);
  std::iota(each.begin(), each.end(), 0U);
  std::ranges::sort(ids);
  check_bits(ids, each);
  check_bits(by_id(queue, fluid, fluid.arrays().velocities), velocities);
  const Points positions = by_id(queue, fluid, fluid.arrays().positions);
  for (const u32 id : each) CHECK(is_near(positions[id], start[id] + (0.2 * velocities[id])));
}

TEST_CASE("what the host or a kernel writes between steps takes effect") {
  bf::Queue queue{device()};
  const Points start = loners(5);
  bf::Fluid fluid{queue, {start}, pitch, in_space};
  const bf::FluidArrays& arrays = fluid.arrays();
  fluid.step(queue);
  SUBCASE("the host") {
    write_for(queue, fluid, 0, arrays.positions, {-7, 2, 3});
    write_for(queue, fluid, 1, arrays.velocities, {1, 2, 3});
    write_for(queue, fluid, 2, arrays.densities, 1010.0F);
    write_for(queue, fluid, 3, arrays.forces, {30, 20, 10});
  }
  SUBCASE("a kernel") {
    using Vectors = bf::Span<Point3f>;
    const bf::Program program{device(), R"(
      #include <bifold/geometry.kernel>
      KERNEL void meddle(GLOBAL const u32* ids, GLOBAL Point3f* positions,
                         GLOBAL Point3f* velocities, GLOBAL f32* densities, GLOBAL Point3f* forces) {
        const u64 i = global_id(0);
        if (i >= 5) return;
        if (ids[i] == 0) positions[i] = make_Point3f(-7, 2, 3);
        if (ids[i] == 1) velocities[i] = make_Point3f(1, 2, 3);
        if (ids[i] == 2) densities[i] = 1010;
        if (ids[i] == 3) forces[i] = make_Point3f(30, 20, 10);
      })"};
    program.kernel<bf::Span<const u32>, Vectors, Vectors, bf::Span<f32>, Vectors>("meddle")(
        queue, 5, arrays.ids, arrays.positions, arrays.velocities, arrays.densities, arrays.forces);
  }
  fluid.step(queue);

  const f64 time_step = fluid.clock(queue).time_step;
  const Points positions = by_id(queue, fluid, arrays.positions);
  CHECK(is_near(positions[0], {-7, 2, 3}));
  CHECK(is_near(positions[1], start[1] + (time_step * Vector{1, 2, 3})));
  CHECK_EQ(by_id(queue, fluid, arrays.densities)[2], 1010);
  CHECK(is_near(by_id(queue, fluid, arrays.velocities)[3],
                (time_step / fluid.particle_mass()) * Vector{30, 20, 10}));
  CHECK(by_id(queue, fluid, arrays.forces)[3] == Point3f{});
  CHECK(positions[4] == start[4]);
}

TEST_CASE("a fluid's spans stay its own through steps and additions and a move") {
  bf::Queue queue{device()};
  bf::Fluid first = splash(queue);
  const bf::FluidArrays early = first.arrays();
  const bf::Span<u32> marks = first.attach<u32>(queue, "b", random_values<u32>(first.size()));
  const Points start = bf::to_host(queue, early.positions);
  take_steps(queue, first, 3);
  first.attach<u8>(queue, "a", std::vector<u8>(first.size()));
  first.set_obstacles(queue, {}, {});
  bf::Fluid moved = std::move(first);
  take_steps(queue, moved, 20);

  const bf::FluidArrays& late = moved.arrays();
  const auto check_same = [&](const auto& kept, const auto& asked_for) {
    check_bits(bf::to_host(queue, kept), bf::to_host(queue, asked_for));
  };
  CHECK(bf::to_host(queue, early.positions) != start);
  check_same(early.ids, late.ids);
  check_same(early.positions, late.positions);
  check_same(early.velocities, late.velocities);
  check_same(early.densities, late.densities);
  check_same(early.forces, late.forces);
  check_same(early.density_rates, late.density_rates);
  check_same(early.open_fractions, late.open_fractions);
  check_same(marks, moved.attached<u32>("b"));
}

TEST_CASE_TEMPLATE("an attached array follows its particles", T, u8, Record<3>, u32, Record<12>) {
  bf::Queue queue{device()};
  const Points start = scattered(up_to(101), 0.4F, 1);
  const Points velocities = scattered(start.size(), 4, 2);
  bf::Fluid fluid{queue, {start, velocities}, pitch, {.sound_speed = 30}};
  std::vector<T> values = random_values<T>(start.size());
  const bf::Span<T> array = fluid.attach<T>(queue, "values", values);
  check_bits(by_id(queue, fluid, array), values);

  const std::vector<u32> first_order = bf::to_host(queue, fluid.arrays().ids);
  values.front() = random_values<T>(1, 7).front();
  write_for(queue, fluid, 0, array, values.front());
  take_steps(queue, fluid, max_size() < 20 ? 1 : 10);
  if (start.size() > 20) CHECK(bf::to_host(queue, fluid.arrays().ids) != first_order);
  check_bits(by_id(queue, fluid, array), values);
}

TEST_CASE("a fluid refuses a wrong name or size for an array") {
  bf::Queue queue{device()};
  const Points start = loners(3);
  bf::Fluid fluid{queue, {start}, pitch};
  const std::vector<f32> heat{1, 2, 3};
  fluid.attach<f32>(queue, "heat", heat);
  CHECK_REFUSED(bf::InvalidArgument, "Fluid::attach: an array \"heat\" is already attached",
                fluid.attach<f32>(queue, "heat", std::vector<f32>(3)));
  CHECK_REFUSED(bf::InvalidArgument, "\"dye\" has 4 elements, but there are 3 particles",
                fluid.attach<u8>(queue, "dye", std::vector<u8>(4)));
  CHECK_REFUSED(bf::InvalidArgument, "no array \"dye\" is attached", fluid.attached<u8>("dye"));
  CHECK_REFUSED(bf::InvalidArgument, "have 4 bytes, but the type asked for has 2",
                fluid.attached<u16>("heat"));
  CHECK_REFUSED(bf::InvalidArgument, "the output holds 2 elements, but there are 3 particles",
                fluid.pressures(queue, bf::Buffer<f32>{queue, 2}.span()));
  CHECK(fluid.attached_names() == std::vector<std::string>{"heat"});
  check_bits(by_id(queue, fluid, fluid.attached<f32>("heat")), heat);
}

TEST_CASE("a user's kernel finds a particle's neighbours in the fluid's grid") {
  bf::Queue queue{device()};
  const auto sum_ids =
      bf::Program{device(), R"(
    #include <bifold/neighbors.kernel>
    KERNEL void sum_ids(NeighborGrid grid, GLOBAL const Point3f* positions, GLOBAL const u32* ids,
                        GLOBAL u32* sums) {
      const u64 i = global_id(0);
      if (i >= grid_size(grid)) return;
      u32 sum = 0;
      GRID_FOR_NEIGHBORS(near, grid, positions[i]) sum += ids[near.place];
      sums[i] = sum;
    })"}
          .kernel<bf::NeighborGrid, bf::Span<Point3f>, bf::Span<const u32>, bf::Span<u32>>(
              "sum_ids");
  bf::Fluid fluid = splash(queue);
  take_steps(queue, fluid, max_size() < 20 ? 1 : 10);
  bf::Buffer<u32> sums{queue, fluid.size()};
  sum_ids(queue, fluid.size(), fluid.grid(), fluid.arrays().positions, fluid.arrays().ids, sums);

  const Points positions = by_id(queue, fluid, fluid.arrays().positions);
  const std::vector<u32> got = by_id(queue, fluid, sums.span());
  const auto sum_within = [&](f64 radius, const Point3f& point) {
    u32 sum = 0;
    for (u32 id = 0; id < positions.size(); ++id)
      sum += magnitude(Vector{positions[id]} - point) <= radius ? id : 0;
    return sum;
  };
  for (std::size_t id = 0; id < got.size(); ++id) {
    CHECK_GE(got[id], sum_within(3.99999 * pitch, positions[id]));
    CHECK_LE(got[id], sum_within(4.00001 * pitch, positions[id]));
  }
}

TEST_CASE("the particles of a cell go by id, wherever they were") {
  bf::Queue queue{device()};
  const Points start = loners(up_to(20));
  bf::Fluid fluid{queue, {start}, pitch, {.gravity = weightless}};
  bf::fill(queue, fluid.arrays().positions, Point3f{0.1F, 0.1F, 0.1F});
  fluid.run_built_in(queue, FluidStage::sort);
  CHECK(std::ranges::is_sorted(bf::to_host(queue, fluid.arrays().ids)));
}

TEST_CASE("[own scratch] a step that runs out of memory changes nothing") {
  bf::Queue queue{device()};
  bool moves = false;
  SUBCASE("among bodies at rest") {}
  SUBCASE("as the tank and the bodies move") { moves = true; }
  const auto start = [&] { return moves ? harbour(queue, false) : splash(queue); };
  bf::Fluid fluid = start(), undisturbed = start();
  std::size_t failures = 0;
  for (std::size_t room = 0; room < std::size_t{4} << 20U; room += (room / 4) + 256) {
    try {
      const Squeeze squeeze{room};
      fluid.step(queue);
    } catch (const bf::OutOfMemory&) {
      ++failures;
      continue;
    }
    undisturbed.step(queue);
  }
  CHECK_GT(failures, 0);
  CHECK_GT(fluid.clock(queue).steps, 0);
  check_bits(state_of(queue, fluid), state_of(queue, undisturbed));
}

TEST_CASE("[own scratch] after warm-up a fluid's steps take nothing from the driver") {
  bf::Queue queue{device()};
  bf::Fluid fluid = splash(queue);
  fluid.attach<u8>(queue, "dye", std::vector<u8>(fluid.size()));
  take_steps(queue, fluid, 2);
  queue.finish();
  const bf::MemoryUsage warm = device().memory_usage();
  take_steps(queue, fluid, 20);
  queue.finish();
  const bf::MemoryUsage later = device().memory_usage();
  CHECK_EQ(later.driver_allocations, warm.driver_allocations);
  CHECK_EQ(later.used_bytes, warm.used_bytes);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::fluids
