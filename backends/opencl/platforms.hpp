#pragma once

#include <boost/compute/cl.hpp>

#include <string>
#include <vector>

namespace bifold::backend {

/// Loads the drivers, and lists their devices. One that is broken does not hide the others.
std::vector<cl_device_id> all_devices();

/// The cause and the remedy, if that list is empty.
std::string why_no_devices();

}  // namespace bifold::backend
