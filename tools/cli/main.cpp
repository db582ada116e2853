#include <bifold/bifold.hpp>

#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>
#include <string>

#include "bvh.hpp"
#include "devices.hpp"

namespace {

void add_devices(CLI::App& app, cli::DevicesOptions& options) {
  CLI::App* command = app.add_subcommand("devices", "List the devices, and mark the default one");
  command->add_flag("--json", options.json, "Print a JSON list");
  command->add_flag("--bandwidth", options.bandwidth,
                    "Also time allocations and transfers on each");
  command->callback([&] { cli::list_devices(options, std::cout); });
}

#ifdef BIFOLD_READS_MESHES
#ifdef BIFOLD_WRITES_PICTURES
void add_render(CLI::App& command, cli::BvhOptions& options) {
  cli::View& view = options.view;
  // A slip of the hand must not put a picture in the mesh's place.
  const auto names_a_png = [](const std::string& name) {
    return name.ends_with(".png") || name.ends_with(".PNG") ? ""
                                                            : "the name must end in .png: " + name;
  };
  CLI::Option* render = command.add_option("--render", options.picture, "Write a shaded picture")
                            ->type_name("PNG")
                            ->check(names_a_png);
  command.add_option("--size", view.size, "Its size in pixels; 800x600 by default")
      ->type_name("WIDTHxHEIGHT")
      ->delimiter('x')
      ->check(CLI::Range(1, 8192))
      ->needs(render);
  command
      .add_option_function<std::string>(
          "--up", [&view](const std::string& axis) { view.z_is_up = axis == "z"; },
          "The axis that points up; y by default")
      ->check(CLI::IsMember({"y", "z"}))
      ->needs(render);
  command.add_option("--turn", view.turn, "Degrees that the camera goes round it; 35 by default")
      ->check(CLI::Range(-360, 360))
      ->needs(render);
}
#endif

void add_bvh(CLI::App& app, cli::BvhOptions& options) {
  CLI::App* command = app.add_subcommand("bvh", "Build a tree over a mesh, and query or draw it");
  command->add_option("mesh", options.mesh, "An OBJ, PLY or STL file")
      ->type_name("FILE")
      ->required();
  CLI::Option* json = command->add_flag("--json", options.json, "Print the summary as JSON");
  CLI::Option* closest =
      command->add_option("--closest", options.points,
                          "For each line x y z, print the nearest triangle and its distance");
  CLI::Option* rays = command->add_option(
      "--rays", options.rays, "For each origin and direction, print the first triangle hit and t");
  closest->type_name("FILE")->excludes(json);
  rays->type_name("FILE")->excludes(json, closest);
#ifdef BIFOLD_WRITES_PICTURES
  add_render(*command, options);
#endif
  command->callback([&] { cli::run_bvh(options, std::cout); });
}
#endif

}  // namespace

int main(int count, char** arguments) try {
  CLI::App app{"Bifold's tools, on " + std::string{bifold::backend_name()}, "bifold"};
  app.set_version_flag("--version", BIFOLD_VERSION_TEXT);
  app.require_subcommand(1);

  cli::DevicesOptions devices;
  add_devices(app, devices);
#ifdef BIFOLD_READS_MESHES
  cli::BvhOptions bvh;
  add_bvh(app, bvh);
#endif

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
