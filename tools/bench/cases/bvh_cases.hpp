#pragma once

#include <string>
#include <vector>

#include "cases.hpp"

namespace bench {

/// On the mesh in that file, or with no path on one that is generated. Throws if it cannot be read.
std::vector<Case> bvh_cases(const bf::DeviceInfo& device, const std::string& mesh_path);

}  // namespace bench
