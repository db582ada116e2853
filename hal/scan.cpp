#include <bifold/scan.hpp>

#include "hal/checks.hpp"
#include "hal/contract.hpp"

namespace bifold::detail {

void scan(Queue& queue, const ScanCall& call) {
  const Checks check{call.inclusive ? "inclusive_scan" : "exclusive_scan", queue};
  const Named input{"the input", call.input};
  const Named output{"the output", call.output};
  check.supported(call.fold);
  check.on_device(input);
  check.on_device(output);
  std::optional<Named> total;
  if (call.total) check.on_device(total.emplace(Named{"the total", *call.total}));
  check.scan_spans(input, output, total);

  if (call.input.count != 0) {
    check.naming_the_call([&] { backend::scan(queue, call); });
  } else if (call.total) {
    fill(queue, *call.total, std::span{call.fold.empty}.first(call.fold.type.size));
  }
}

}  // namespace bifold::detail
