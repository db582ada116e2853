#pragma once

// The cases that time the layer itself, by the host's clock.

#include <vector>

#include "cases.hpp"

namespace bench {

std::vector<Row> launch_case(bf::Queue& queue, const Case& self);
std::vector<Row> allocate_case(bf::Queue& queue, const Case& self);

/// One row for each direction.
std::vector<Row> mirror_case(bf::Queue& queue, const Case& self);

}  // namespace bench
