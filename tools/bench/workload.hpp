#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "cases.hpp"
#include "peers/peers.hpp"

namespace bench {

/// What a case sets up before it is checked and timed.
struct Workload {
  std::function<void(bf::Queue&)> ours;
  Peers peers;
  Call reset;  // makes the output wrong again
  std::function<bool(bool ours)> is_right;
  Call copy;                    // of the input, or empty
  bool consumes_input = false;  // and so is reset before each timed run too
  std::size_t scratch_allowed = 0;
};

/// Checks each side's result, and times them. Throws if ours is wrong; a peer that is wrong is
/// reported and left out.
std::vector<Row> measure(bf::Queue& queue, const Case& self, const Workload& work);

}  // namespace bench
