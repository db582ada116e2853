#pragma once

#include <string>
#include <vector>

#include "hal/contract.hpp"

namespace bifold::backend {

/// Machine code for that architecture, or PTX if it is newer than this NVRTC. Needs no driver.
/// Throws BuildError with the log.
std::vector<char> compile_image(const std::string& text, unsigned architecture,
                                const CompileOptions& options);

}  // namespace bifold::backend
