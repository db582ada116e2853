#pragma once

#include <bifold/device.hpp>

#include <string>

#include "fluid.hpp"
#include "fluid_setup.hpp"
#include "snapshot.hpp"

namespace cli {

/// The end of a run that took `seconds`, as JSON or as text, whichever the request asks for.
[[nodiscard]] std::string summary_of(const FluidRequest& request, const FluidSetup& setup,
                                     const Snapshot& end, const bifold::DeviceInfo& device,
                                     double seconds);

}  // namespace cli
