#pragma once

// The compilers' messages, put into one form and into the user's words.

#include <bifold/source.hpp>

#include <span>
#include <string>
#include <vector>

#include "hal/contract/driver.hpp"

namespace bifold::detail {

/// Each error as `file:line:column: error: message`, above its line of `files` and a caret. Notes
/// on the user's files follow their errors. Empty if there is no error among the diagnostics.
std::string describe_errors(std::span<const backend::Diagnostic> diagnostics,
                            std::span<const Source> files);

/// Each warning about one of `files`, as `file:line:column: message`.
std::vector<std::string> describe_warnings(std::span<const backend::Diagnostic> diagnostics,
                                           std::span<const Source> files);

}  // namespace bifold::detail
