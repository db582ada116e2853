#include <iostream>
#include <memory>

#include "bvh.hpp"
#include "lines.hpp"
#include "subcommands.hpp"

namespace cli {
namespace {

Option add_rows(Command command, const std::string& name, std::optional<std::string>& path,
                const std::string& help) {
  return command.add_text(
                    name, [&path](const std::string& text) { path = text; }, help)
      .value_name("FILE");
}

void add_render(Command command, BvhOptions& options) {
  render::View& view = options.view;
  const auto set_picture = [&options](const std::string& name) {
    // A slip of the hand must not put a picture in the mesh's place.
    if (!formats::lower_case(name).ends_with(".png"))
      throw UsageError{"--render", "the name must end in .png: " + name};
    options.picture = name;
  };
  const Option picture =
      command.add_text("--render", set_picture, "Write a shaded picture").value_name("PNG");
  command.add_size("--size", view.size, 8192, "Its size in pixels; 800x600 by default")
      .needs(picture);
  command.add_up(view.z_is_up).needs(picture);
  command
      .add_number<int>("--turn", view.turn, -360, 360,
                       "Degrees that the camera goes round it; 35 by default")
      .needs(picture);
}

}  // namespace

void add_bvh(Command program) {
  const auto options = std::make_shared<BvhOptions>();
  Command command = program.add_subcommand("bvh", "Build a tree over a mesh, and query or draw it");
  command.add_path("mesh", options->mesh, "An OBJ, PLY or STL file").required();
  const Option json = command.add_flag("--json", options->json, "Print the summary as JSON");
  const Option closest =
      add_rows(command, "--closest", options->points,
               "For each line x y z, print the nearest triangle and its distance")
          .excludes(json);
  add_rows(command, "--rays", options->rays,
           "For each origin and direction, print the first triangle hit and t")
      .excludes(json)
      .excludes(closest);
  add_render(command, *options);
  command.on_run([options] { run_bvh(*options, std::cout); });
}

}  // namespace cli
