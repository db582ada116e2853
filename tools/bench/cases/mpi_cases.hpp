#pragma once

#include <vector>

#include "cases.hpp"

namespace bench {

/// The distributed calls on one rank, beside the local ones.
std::vector<Case> mpi_cases();

}  // namespace bench
