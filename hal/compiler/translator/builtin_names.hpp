#pragma once

// Each compiler declares hundreds of names that are no part of the dialect, such as OpenCL's `step`
// and CUDA's `norm`. A text may declare them for itself: a macro then gives it another name.

#include <string_view>

namespace bifold::detail {

/// What the user's declaration of a built-in name is compiled as, before that name.
inline constexpr std::string_view user_prefix = "bf_user_";

/// Whether either backend's compiler or the maths prelude may declare the name.
bool is_builtin_name(std::string_view name);

}  // namespace bifold::detail
