#include <algorithm>
#include <cstdint>

#include "backends/common/scan.hpp"
#include "common_kernels.hpp"
#include "hal/text.hpp"

namespace bifold::backend {

using detail::cat;
using detail::Kind;

bool KeyedScan::suits(const detail::Fold& fold) noexcept {
  const bool rounds =
      fold.type.kind == Kind::complex || (fold.type.kind == Kind::floating && fold.op == Op::sum);
  return !fold.custom && !rounds;
}

KeyedScan::KeyedScan(const ScanCall& call, const detail::Formula& heads) : input{heads} {
  const std::uint32_t half = std::max(call.fold.type.size, 4U);
  fold.type = {Kind::record, 1, 2 * half, half};
  fold.name = "Keyed";
  fold.custom = std::make_shared<const detail::Text>(
      detail::Text{"combine_keyed(a, b)", cat(kernels::keyed.name),
                   cat("typedef ", detail::type_name(call.fold.type),
                       " Value; DEVICE Value combine_values(Value a, Value b) { return ",
                       detail::builtin_combination(call.fold), "; } ", kernels::keyed.text)});
  fold.seeded = false;
  fold.seed = fold.empty = detail::Bytes(fold.type.size);
  std::ranges::copy(call.fold.empty, fold.empty.begin() + half);

  input.text.expression = cat("keyed(", heads.text.expression, ", x, seed)");
  input.terms.push_back(call.input.terms.front());
  input.terms.push_back({"seed", detail::Role::value, call.fold, {}, call.fold.seed});
}

}  // namespace bifold::backend
