#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "cases.hpp"
#include "report.hpp"

namespace {

namespace bf = bifold;

struct Options {
  std::vector<std::string> filters{""};
  std::string json;
  std::string mesh;
  bool list = false;
};

void run(const Options& options) {
  const bf::Device device = bf::default_device();
  std::vector<bench::Case> cases = bench::cases_for(device.info(), options.mesh);
  std::erase_if(cases, [&](const bench::Case& each) {
    return std::ranges::none_of(options.filters, [&](const std::string& filter) {
      return bench::label(each.name, each.n).find(filter) != std::string::npos;
    });
  });
  if (cases.empty()) {
    throw std::runtime_error{"no case contains \"" + options.filters.front() +
                             "\"; --list shows them"};
  }
  if (options.list) {
    for (const bench::Case& each : cases) std::cout << bench::label(each.name, each.n) << '\n';
    return;
  }

  // Tried first so that a bad path costs no waiting, and without emptying an earlier run's file.
  const auto unwritable = [&] { return std::runtime_error{"cannot write " + options.json}; };
  if (!options.json.empty() && !std::ofstream{options.json, std::ios::app}) throw unwritable();

  bench::print_heading(device.info());
  bf::Queue queue{device, {.timing = true}};
  std::vector<bench::Row> rows;
  for (const bench::Case& each : cases) {
    for (const bench::Row& row : each.run(queue, each)) {
      bench::print(row, rows, device.info());
      rows.push_back(row);
    }
  }

  if (options.json.empty()) return;
  std::ofstream file{options.json};
  bench::write_json(rows, device.info(), file);
  if (!file.flush()) throw unwritable();
}

}  // namespace

int main(int count, char** arguments) try {
  CLI::App app{"Times Bifold beside its peers, on the device that BIFOLD_DEVICE chooses",
               "bifold-bench"};
  Options options;
  app.add_option("--filter", options.filters,
                 "Run the cases that contain any of these, such as scan or /2^24");
  app.add_option("--json", options.json, "Also write the rows to this file")->type_name("FILE");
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
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bifold-bench: " << error.what() << '\n';
  return 1;
}
