#pragma once

// Each compiler declares hundreds of names that are no part of the dialect, such as OpenCL's `step`
// and CUDA's `norm`. A text may declare them for itself: a macro then gives it another name.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hal/compiler/lexer.hpp"

namespace bifold::detail {

/// What the user's declaration of a built-in name is compiled as, before that name.
inline constexpr std::string_view user_prefix = "bf_user_";

/// Whether either backend's compiler may declare the name, though the dialect does not.
bool is_builtin_name(std::string_view name);

/// The tokens that declare such a name outside any function: as a `DEVICE` function, a typedef, a
/// tag or an enumerator.
std::vector<const Token*> declared_builtin_names(std::span<const Token> tokens);

/// The directives after which `name` is the user's.
std::string renaming_directives(std::string_view name);

}  // namespace bifold::detail
