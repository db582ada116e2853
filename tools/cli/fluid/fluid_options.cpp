#include <filesystem>
#include <iostream>
#include <memory>
#include <system_error>

#include "fluid.hpp"
#include "subcommands.hpp"

namespace cli {
namespace {

void add_fluid_files(Command command, FluidRequest& request) {
  const Option out =
      command.add_path("--out", request.folder, "Write frames for ParaView, and pictures of them")
          .value_name("DIR");
  command
      .add_number<std::uint32_t>("--frames", request.frames, 1, 10'000,
                                 "How many, from the start to the end; 21 by default")
      .needs(out);
  command.add_size("--size", request.size, 4096, "The pictures' size in pixels; 960x600 by default")
      .needs(out);
  command.add_path("--front", request.front, "Write the dam break's front and height as T,Z,H")
      .value_name("FILE.csv");
}

void check_fluid(const FluidRequest& request) {
  if (!request.front.empty() && request.scene != "dam-break")
    throw UsageError{"--front", "only dam-break has a front, not " + request.scene};
  if (std::error_code absent; std::filesystem::equivalent(request.front, request.obstacle, absent))
    throw UsageError{"--front", "it would replace the obstacle, " + request.obstacle};
}

}  // namespace

void add_fluid(Command program) {
  const auto request = std::make_shared<FluidRequest>();
  Command command = program.add_subcommand("fluid", "Simulate water in a box");
  command
      .add_choice(
          "scene", {"dam-break", "tank", "cloud"},
          [request](const std::string& name) { request->scene = name; }, "How the water starts")
      .required();
  command.add_number<std::size_t>("--particles", request->particles, 1, (1U << 30U) - 1,
                                  "Exactly how many; each scene has a default");
  const Option time = command
                          .add_number<double>("--time", request->time, 0, 1'000'000,
                                              "The seconds to simulate; each scene has a default")
                          .value_name("T");
  command
      .add_number<std::uint64_t>("--steps", request->steps, 0, 1'000'000'000,
                                 "Take this many steps instead")
      .excludes(time);
  command.add_flag("--fast", request->fast, "Use fast arithmetic, whose bits depend on the device");
  const Option obstacle =
      command.add_path("--obstacle", request->obstacle, "Stand an OBJ, PLY or STL mesh in the way")
          .value_name("MESH");
  command.add_up(request->z_is_up).needs(obstacle);
  add_fluid_files(command, *request);
  command.add_flag("--json", request->json, "Print the summary as JSON");
  command.on_run([request] {
    check_fluid(*request);
    run_fluid(*request, std::cout);
  });
}

}  // namespace cli
