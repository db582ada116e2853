#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "cases.hpp"
#include "file_bytes.hpp"
#include "report.hpp"

namespace {

namespace bf = bifold;

struct Options {
  std::vector<std::string> filters{""};
  std::optional<std::string> json;
  std::string mesh;
  bool list = false;
};

struct WrongUsage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void check_output(const Options& options) {
  if (!options.json) return;
  if (options.json->empty()) throw WrongUsage{"--json needs a file's name"};
  if (std::error_code absent; std::filesystem::equivalent(*options.json, options.mesh, absent))
    throw WrongUsage{"--json would replace the mesh"};
  formats::check_writable(*options.json);
}

void run(const Options& options) {
  check_output(options);
  const bf::Device device = bf::default_device();
  std::vector<bench::Case> cases = bench::cases_for(device.info(), options.mesh);
  std::erase_if(cases, [&](const bench::Case& each) {
    return std::ranges::none_of(options.filters, [&](const std::string& filter) {
      return bench::label(each.name, each.n).find(filter) != std::string::npos;
    });
  });
  if (cases.empty()) {
    throw WrongUsage{"no case contains \"" + options.filters.front() + "\"; --list shows them"};
  }
  if (options.list) {
    for (const bench::Case& each : cases) std::cout << bench::label(each.name, each.n) << '\n';
    return;
  }

  bf::Queue queue{device, {.timing = true}};
  std::vector<bench::Row> rows;
  for (const bench::Case& each : cases) {
    for (const bench::Row& row : each.run(queue, each)) {
      if (rows.empty()) bench::print_heading(device.info());
      bench::print(row, rows, device.info());
      rows.push_back(row);
    }
  }

  // Under mpirun, only the first rank gets the rows of a fluid.
  if (!options.json || rows.empty()) return;
  std::ostringstream text;
  bench::write_json(rows, device.info(), text);
  formats::write_file(*options.json, std::as_bytes(std::span{text.view()}));
}

}  // namespace

int main(int count, char** arguments) try {
  CLI::App app{"Times Bifold beside its peers, on the device that BIFOLD_DEVICE chooses",
               "bifold-bench"};
  Options options;
  app.add_option("--filter", options.filters,
                 "Run the cases that contain any of these, such as scan or /2^24");
  app.add_option_function<std::string>(
         "--json", [&](const std::string& name) { options.json = name; },
         "Also write the rows to this file")
      ->type_name("FILE");
  app.add_option("--mesh", options.mesh,
                 "For the BVH: an OBJ, PLY or STL file, in place of a torus")
      ->type_name("FILE");
  app.add_flag("--list", options.list, "Name the cases without running them");
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  run(options);
  if (!std::cout.flush()) throw std::runtime_error{"cannot write to the standard output"};
  return 0;
} catch (const WrongUsage& error) {
  std::cerr << "bifold-bench: " << error.what() << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << "bifold-bench: " << error.what() << '\n';
  return 1;
}
