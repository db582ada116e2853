#include <bifold/products.hpp>

#include <cstdint>

#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

Formula products_of(const Element& element, const List& x, const List& y) {
  return {{element.type.kind == Kind::complex ? "conjugate(x) * y" : "x * y"},
          {{"x", Role::vector, element, x}, {"y", Role::vector, element, y}}};
}

Fold root_of_sum(std::uint32_t real_size) {
  const Source& file = kernel_file("algorithms/reduce/norm.kernel");
  Fold fold{{{Kind::record, 1, 3 * real_size, real_size}, "Squares"}};
  fold.custom = std::make_shared<const Text>(Text{
      "add_squares(a, b)", cat(file.name),
      cat("#define IS_DOUBLE ", real_size / 8, "\ntypedef f", 8 * real_size, " Real;", file.text)});
  fold.seeded = false;
  fold.seed = fold.empty = Bytes(fold.type.size);
  fold.storing = "*(GLOBAL Real*)bf_at = root_of(bf_total)";
  return fold;
}

Formula squares_of(const Element& element, const List& x) {
  Formula squares = formula_of(element, x);
  squares.text.expression =
      element.type.kind == Kind::complex ? "add_squares(square(x.re), square(x.im))" : "square(x)";
  return squares;
}

}  // namespace bifold::detail
