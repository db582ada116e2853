#include <utility>

#include "backends/common/scan.hpp"
#include "common_kernels.hpp"
#include "hal/text.hpp"

namespace bifold::backend {

using detail::Kind;

detail::RecipeKey fold_key(const detail::Fold& fold) {
  // Signed sums are done unsigned: the bits are the same, and overflow is defined.
  const bool wraps = fold.op == Op::sum && fold.type.kind == Kind::signed_integer;
  const Kind kind = wraps ? Kind::unsigned_integer : fold.type.kind;
  return {static_cast<std::size_t>(kind), fold.type.size, static_cast<std::size_t>(fold.op)};
}

detail::Recipe fold_recipe(const Source& source, const detail::RecipeKey& key,
                           std::vector<std::string> kernels) {
  constexpr std::array<const char*, 3> combinations{"a + b", "min(a, b)", "max(a, b)"};
  const detail::Type type{.kind = static_cast<Kind>(key[0]),
                          .size = static_cast<std::uint32_t>(key[1])};
  return {source,
          {.defines = {{"T", detail::type_name(type)},
                       {"T_BYTES", detail::cat(type.size)},
                       {"COMBINE", combinations.at(key[2])}},
           .includes = {kernels::fold}},
          std::move(kernels)};
}

}  // namespace bifold::backend
