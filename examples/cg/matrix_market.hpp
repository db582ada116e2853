#pragma once

#include "triplets.hpp"
#include "types.hpp"

#include <string>

/// Reads a square matrix of real numbers or integers, general or symmetric, onto the device, in
/// file order and with both triangles. The path "-" is standard input.
/// Throws std::runtime_error with "path:line: cause".
Triplets read_matrix_market(bf::Queue& queue, const std::string& path);
