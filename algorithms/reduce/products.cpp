#include <bifold/products.hpp>
#include <bifold/transform.hpp>

#include <cstdint>

#include "algorithm_kernels.hpp"
#include "hal/allocation.hpp"
#include "hal/compiled_program.hpp"
#include "hal/spans.hpp"

namespace bifold::detail {

void dot(Queue& queue, const Fold& sum, const List& x, const List& y, const Region& result) {
  reduce("dot", queue, sum,
         {{sum.type.kind == Kind::complex ? "conjugate(x) * y" : "x * y"},
          {{"x", Role::vector, sum, x}, {"y", Role::vector, sum, y}}},
         result);
}

void norm(Queue& queue, const Element& element, const List& x, const Region& result) {
  const Checks check{"norm", queue};
  Spans spans{check};
  spans.reads("the input", x);
  spans.writes_one("the result", result);

  const auto size = static_cast<std::uint32_t>(result.element_size);
  const Element real{{Kind::floating, 1, size, size}};
  const Source& file = algorithm_kernels::norm;
  Text text{
      "add_squares(a, b)", cat(file.name),
      cat("#define IS_DOUBLE ", size / 8, "\ntypedef ", type_name(real.type), " Real;", file.text)};
  Fold fold{{{Kind::record, 1, 3 * size, size}, "Squares"}};
  fold.custom = std::make_shared<const Text>(text);
  fold.seeded = false;
  fold.seed = fold.empty = Bytes(fold.type.size);

  const Scratch sum = check.naming_the_call([&] { return Scratch{queue, 1, fold.type.size}; });
  Formula squares = formula_of(element, x);
  squares.text.expression =
      element.type.kind == Kind::complex ? "add_squares(square(x.re), square(x.im))" : "square(x)";
  reduce("norm", queue, fold, squares, sum.region());

  text.expression = "root_of(x)";
  transform("norm", queue, {text, formula_of(fold, {sum.region()}).terms}, real, {result});
}

}  // namespace bifold::detail
