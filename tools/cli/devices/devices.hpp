#pragma once

#include <ostream>

namespace cli {

struct DevicesOptions {
  bool json = false;
  bool bandwidth = false;
};

/// Lists what there is, and then throws bifold::NoDevice if there is no default device.
void list_devices(const DevicesOptions& options, std::ostream& out);

}  // namespace cli
