#include <bifold/reduce.hpp>

#include "hal/runtime/spans.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

void reduce(std::string_view call, Queue& queue, const Fold& fold, const Formula& input,
            const Region& result) {
  const Checks check{call, queue};
  check.supported(fold);
  Spans spans{check};
  spans.reads(input);
  spans.writes_one("the result", result);
  spans.run(queue, [&] { dispatch_scan(queue, {fold, input, spans.length(), true, {}, result}); });
}

}  // namespace bifold::detail
