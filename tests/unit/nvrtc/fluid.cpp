#include "algorithms/fluid/solver.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the fluid compiles in strict and fast arithmetic") {
  const Source& step = kernel_file("algorithms/fluid/fluid_step.kernel");
  const Source& obstacles = kernel_file("algorithms/fluid/walls/fluid_obstacles.kernel");
  const Source& samples = kernel_file("algorithms/fluid/fluid_samples.kernel");
  for (const Arithmetic arithmetic : {Arithmetic::strict, Arithmetic::fast}) {
    check_compiles({step, fluid_program_options(step, DeviceKind::gpu, arithmetic)},
                   {"integrate", "meet_box", "interact"});
    check_compiles({obstacles, fluid_program_options(obstacles, DeviceKind::gpu, arithmetic)},
                   {"touch_bodies", "shade_by_bodies", "part_hidden_pairs"});
    check_compiles({samples, fluid_program_options(samples, DeviceKind::gpu, arithmetic)},
                   {"sample_points", "sum_wetness"});
  }
}

}  // namespace
}  // namespace bifold::detail
