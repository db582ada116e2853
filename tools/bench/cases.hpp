#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "measure.hpp"

namespace bench {

struct Case {
  std::string name;
  std::size_t n = 0;

  /// A row for each peer. Throws if any result is wrong.
  std::function<std::vector<Row>(bf::Queue& queue, const Case& self)> run;
};

/// Those that suit the device.
std::vector<Case> cases_for(const bf::DeviceInfo& device);

}  // namespace bench
