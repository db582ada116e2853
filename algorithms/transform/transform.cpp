#include <bifold/transform.hpp>

#include <algorithm>
#include <utility>

#include "algorithms/transform/program.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

// Enough accesses under way to keep a GPU's memory busy. A CPU's compiler does better with one.
std::size_t items_for(const DeviceInfo& device, const Type& result) {
  return device.kind == DeviceKind::cpu ? 1 : std::clamp<std::size_t>(16 / result.size, 1, 8);
}

}  // namespace

void transform(std::string_view call, Queue& queue, const Formula& formula, const Element& element,
               const List& output) {
  const Checks check{call, queue};
  check.supported(element.type);
  Spans spans{check};
  spans.reads(formula);
  spans.overwrites("the output", output);

  spans.run(queue, [&] {
    if (output.elements.count == 0) return;
    const std::size_t items = items_for(queue.device().info(), element.type);
    const Fusion fusion{nullptr, &formula, element};
    const InternalProgram& program =
        internal_program(queue, TransformVariant{.items = items}, fusion);
    run_fused(queue, program.kernel("transform"), divide_up(output.elements.count, items), fusion,
              output.elements, spans.length());
  });
}

void iota(Queue& queue, const Element& element, const List& output, Bytes first, Bytes step) {
  transform("iota", queue,
            {{"first + index * step"},
             {{"first", Role::value, element, {}, std::move(first)},
              {"step", Role::value, element, {}, std::move(step)}}},
            element, output);
}

}  // namespace bifold::detail
