#include <bifold/extremes.hpp>

#include <algorithm>
#include <cstddef>

#include "hal/compiler/compiled_program.hpp"
#include "hal/runtime/checks.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {

void find_extreme(Queue& queue, const Fold& order, const List& input, const Region& result) {
  using Layout = Extreme<double>;  // which all of them have
  const bool least = order.op == Op::min;
  const Source& file = kernel_file("algorithms/reduce/extreme.kernel");
  Fold fold{{type_of<Layout>, "Extreme"}};
  fold.custom = std::make_shared<const Text>(
      Text{least ? "least(a, b)" : "greatest(a, b)", cat(file.name),
           cat("typedef ", type_name(order.type), " Value; ", file.text)});
  const auto extreme = [](std::byte index, const Bytes& value) {
    Bytes bytes(offsetof(Layout, value), index);
    bytes.resize(sizeof(Layout));
    std::ranges::copy(value, bytes.begin() + offsetof(Layout, value));
    return bytes;
  };
  fold.any_order = true;
  fold.seed = fold.identity = extreme(std::byte{0xff}, order.identity);
  fold.empty = extreme(std::byte{0}, order.empty);

  Formula numbered = formula_of(order, input);
  numbered.text.expression = "extreme(index, x)";
  reduce(least ? "argmin" : "argmax", queue, fold, numbered, result);
}

}  // namespace bifold::detail
