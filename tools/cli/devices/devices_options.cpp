#include <iostream>
#include <memory>

#include "devices.hpp"
#include "subcommands.hpp"

namespace cli {

void add_devices(Command program) {
  const auto options = std::make_shared<DevicesOptions>();
  Command command = program.add_subcommand("devices", "List the devices, and mark the default one");
  command.add_flag("--json", options->json, "Print a JSON list");
  command.add_flag("--bandwidth", options->bandwidth,
                   "Also time allocations and transfers on each");
  command.on_run([options] { list_devices(*options, std::cout); });
}

}  // namespace cli
