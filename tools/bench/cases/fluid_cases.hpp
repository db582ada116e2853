#pragma once

#include <vector>

#include "cases.hpp"

namespace bench {

std::vector<Case> fluid_cases(const bf::DeviceInfo& device);

}  // namespace bench
