#include <bifold/bifold.hpp>

#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>
#include <string>

#include "devices.hpp"

int main(int count, char** arguments) try {
  CLI::App app{"Bifold's tools, on " + std::string{bifold::backend_name()}, "bifold"};
  app.set_version_flag("--version", BIFOLD_VERSION_TEXT);
  app.require_subcommand(1);

  cli::DevicesOptions devices;
  CLI::App* command = app.add_subcommand("devices", "List the devices, and mark the default one");
  command->add_flag("--json", devices.json, "Print a JSON list");
  command->add_flag("--bandwidth", devices.bandwidth,
                    "Also time allocations and transfers on each");
  command->callback([&] { cli::list_devices(devices, std::cout); });

  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!std::cout.flush()) throw std::runtime_error{"cannot write the output"};
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bifold: " << error.what() << '\n';
  return 1;
}
