#pragma once

// The cases for everything beyond the plain scans, reductions and sorts.

#include <vector>

#include "cases.hpp"

namespace bench {

/// With their sizes left open.
std::vector<Case> algorithm_cases(const bf::DeviceInfo& device);

}  // namespace bench
