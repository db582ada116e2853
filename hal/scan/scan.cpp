#include <bifold/scan.hpp>

#include "hal/runtime/spans.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

void scan(std::string_view call, Queue& queue, const Fold& fold, bool inclusive,
          const Formula& input, const List& output, const std::optional<Region>& total) {
  const Checks check{call, queue};
  check.supported(fold);
  Spans spans{check};
  spans.reads(input);
  spans.overwrites("the output", output);
  if (total) spans.writes_one("the total", *total);
  spans.run(queue, [&] {
    dispatch_scan(
        queue, {fold, input, spans.length(), inclusive, output.elements, total.value_or(Region{})});
  });
}

}  // namespace bifold::detail
