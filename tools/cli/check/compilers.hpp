#pragma once

// How Clang is made to stand in for the drivers' compilers. tests/tools/check
// compares its verdicts with theirs.

#include <bifold/detail/inspection.hpp>

#include <clang-c/Index.h>

#include <string>
#include <string_view>
#include <vector>

namespace check {

std::vector<const char*> flags_for(const bifold::detail::CompilerTarget& target);

/// What NVRTC declares by itself. The flags for CUDA name this file.
CXUnsavedFile cuda_builtins();

/// The rule that one of Clang's diagnostics falls under; empty if the real compilers have no such
/// complaint. `option` is the flag that controls it, such as "-Wunused-variable", if there is one.
std::string rule_of(bifold::detail::Compiler compiler, bool is_error, std::string_view option,
                    std::string_view message);

}  // namespace check
