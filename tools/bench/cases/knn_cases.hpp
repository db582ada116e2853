#pragma once

#include <vector>

#include "cases.hpp"

namespace bench {

std::vector<Case> knn_cases(const bf::DeviceInfo& device);

}  // namespace bench
