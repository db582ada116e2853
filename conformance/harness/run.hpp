#pragma once

#include <stdexcept>

#include "options.hpp"

namespace conformance {

inline constexpr int skipped = 77;

/// The exit status: 2 for wrong usage, and otherwise 1.
inline int status_for(const std::exception& error) {
  return dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? 2 : 1;
}

/// Runs the cases that the device can, and gives the exit status. Throws std::invalid_argument
/// if the options are at fault.
int run(const Options& options);

}  // namespace conformance
