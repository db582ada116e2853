#include <bifold/reduce.hpp>

#include "hal/checks.hpp"
#include "hal/contract.hpp"

namespace bifold::detail {

void reduce(Queue& queue, const Fold& fold, const Region& input, const Region& result) {
  const Checks check{"reduce", queue};
  check.supported(fold);
  check.on_device({"the input", input});
  check.on_device({"the result", result});
  check.single({"the result", result});
  check.disjoint({"the input", input}, {"the result", result});

  if (input.count == 0) {
    fill(queue, result, std::span{fold.empty}.first(fold.type.size));
  } else {
    check.naming_the_call([&] { backend::reduce(queue, fold, input, result); });
  }
}

}  // namespace bifold::detail
