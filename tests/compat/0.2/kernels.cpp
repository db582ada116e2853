#include "kernels.hpp"
#include "compat.hpp"
#include "particle.h"

namespace compat {
namespace {

void use_accumulators(bf::Queue& queue, const bf::Program& program) {
  const auto deposit =
      program.kernel<bf::Span<const Particle>, bf::Accumulator<float>, bf::Fault>("deposit");
  const Particle particle{{1, 2, 3},          {0, 0, 0, 1}, {4, 5, 6}, 1.0625F,
                          {{{0, 0}, {7, 0}}}, {0, 1},       3};
  const bf::Buffer<Particle> particles = buffer_of(queue, {particle});
  bf::Accumulator<float> whole{queue, cell_count};
  bf::Accumulator<float> coarse{queue, 2, bf::AccumulatorOptions{.largest = 8, .resolution = 1}};
  expect(whole.size() == 2 && coarse.memory_bytes() < whole.memory_bytes());

  bf::Buffer<float> totals{queue, 2};
  deposit(queue, 1, particles, whole, bf::Fault{"arithmetic.kernel"});
  whole.read(queue, totals);
  expect(holds(queue, totals, {0, 2.125}));
  deposit(queue, 1, particles, coarse, bf::Fault{"arithmetic.kernel"});
  coarse.read(queue, totals);
  expect(holds(queue, totals, {0, 2}));
  whole.clear(queue);
  whole.read(queue, totals);
  expect(holds(queue, totals, {0, 0}));
}

[[maybe_unused]] std::vector<std::string> use_other_forms(bf::Queue& queue,
                                                          const bf::Program& program,
                                                          const bf::Buffer<mat3d>& matrices) {
  bf::Accumulator<double> sums{queue, 1};
  program.kernel<bf::Span<const mat3d>, quatd, bf::Accumulator<double>>("in_doubles")(
      queue, 1, matrices, quatd{0, 0, 0, 1}, sums);
  return program.warnings();
}

}  // namespace

void use_kernels(bf::Queue& queue) {
  // A source owns its strings.
  const bf::Source source{std::string{"arithmetic"} + ".kernel",
                          std::string{kernels::arithmetic.text}};
  const bf::Program program{
      queue.device(), source, {.includes = {kernels::helper, kernels::particle}}};
  use_accumulators(queue, program);
  const bf::Fault fault{std::string{source.name}};
  program.kernel<float, bf::Fault>("maths")(queue, 1, 0.5F, fault);
  program.kernel<float, bf::Fault>("small_matrices")(queue, 1, 2.0F, fault);
  queue.finish();
  expect(program.has_kernel("in_doubles") == queue.device().info().fp64);

  const int width = 4;
  expect(bf::Range{width, width + 1}.items() == bf::Range::Extent{4, 5, 1});
}

}  // namespace compat
