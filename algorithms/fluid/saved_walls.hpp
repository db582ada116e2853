#pragma once

// The part of a fluid's file that has its bodies, its tank and their loads.

#include "algorithms/fluid/state.hpp"
#include "algorithms/stored/stored_file.hpp"

namespace bifold::detail {

/// Waits.
void write_walls(Queue& queue, const FluidState& state, FileWriter& file);

/// Throws FileError for a bad field, and InvalidArgument for bad contents.
void read_walls(Queue& queue, FileReader& file, FluidState& state);

}  // namespace bifold::detail
