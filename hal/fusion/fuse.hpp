#pragma once

// Puts a call's operator and expression into one of the library's programs. That program is given:
//
//   with a fold      T, T_BYTES, T_WORDS (of 32 bits, rounded up), T_ALIGNMENT, T_IS_RECORD,
//                    combine(a, b), ALWAYS_SEEDED, and store_total(at, total)
//   with a formula   Operands, Result, and element(operands, index), which gives a Result;
//                    the same in two steps: bf_load_operands(operands, index, &loaded) fills a
//                    bf_Loaded, and bf_evaluate(operands, index, &loaded) gives the Result;
//                    TERM_1, TERM_2, ..., which name the members of Operands
//                    HAS_FORMULA, 1 or 0
//
// A kernel takes the formula's terms through a last parameter, written `Operands operands`.

#include <bifold/detail/fold.hpp>
#include <bifold/detail/formula.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

struct Fusion {
  const Fold* fold = nullptr;
  const Formula* formula = nullptr;
  std::optional<Element> result = {};  ///< Of the formula. Without one, it is a condition.
};

/// What the library's kernels are compiled as, before their names.
inline constexpr std::string_view fused_kernel_prefix = "bf_";

/// The dialect's expression for `fold.op`, over `a` and `b`.
std::string builtin_combination(const Fold& fold);

/// Differs wherever the fused text would.
std::string signature_of(const Fusion& fusion);

/// `library` has its includes among its options. Throws InvalidArgument for an expression or a name
/// that is not one.
ProgramSpec fuse(ProgramSpec library, const Fusion& fusion);

/// Whether the formula is just a span of such elements, which a kernel can read as it is.
bool is_plain(const Formula& formula, const Element& element) noexcept;

}  // namespace bifold::detail
