#include <bifold/products.hpp>

#include <cstdint>

#include "algorithm_kernels.hpp"
#include "hal/text.hpp"

namespace bifold::detail {

void dot(Queue& queue, const Fold& sum, const List& x, const List& y, const Region& result) {
  const Element& element = sum;
  reduce("dot", queue, sum,
         {{sum.type.kind == Kind::complex ? "conjugate(x) * y" : "x * y"},
          {{"x", Role::vector, element, x}, {"y", Role::vector, element, y}}},
         result);
}

namespace {

Fold squares_in(std::uint32_t size) {
  const Source& file = algorithm_kernels::norm;
  Fold fold{{{Kind::record, 1, 3 * size, size}, "Squares"}};
  fold.custom = std::make_shared<const Text>(
      Text{"add_squares(a, b)", cat(file.name),
           cat("#define IS_DOUBLE ", size / 8, "\ntypedef f", 8 * size, " Real;", file.text)});
  fold.seeded = false;
  fold.seed = fold.empty = Bytes(fold.type.size);
  fold.storing = "*(GLOBAL Real*)bf_at = root_of(bf_total)";
  return fold;
}

}  // namespace

void norm(Queue& queue, const Element& element, const List& x, const Region& result) {
  Formula squares = formula_of(element, x);
  squares.text.expression =
      element.type.kind == Kind::complex ? "add_squares(square(x.re), square(x.im))" : "square(x)";
  reduce("norm", queue, squares_in(static_cast<std::uint32_t>(result.element_size)), squares,
         result);
}

}  // namespace bifold::detail
