#pragma once

#include <vector>

#include "cases.hpp"

namespace bifold::mpi {
class Communicator;
}

namespace bench {

/// The first call starts MPI, so only these cases do.
const bf::mpi::Communicator& all_ranks();

/// The distributed calls on one rank, beside the local ones.
std::vector<Case> mpi_cases();

/// A fluid on the ranks that were started and on fewer, beside a plain one.
std::vector<Case> mpi_fluid_cases(const bf::DeviceInfo& device);

}  // namespace bench
