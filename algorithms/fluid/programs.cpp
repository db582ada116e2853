#include "algorithms/fluid/programs.hpp"

#include <string>

#include "hal/support/kernel_files.hpp"

namespace bifold::detail {

ProgramOptions fluid_program_options(const Source& file, DeviceKind device, Arithmetic arithmetic) {
  return {.arithmetic = arithmetic,
          .defines = {{"FAST", arithmetic == Arithmetic::fast ? "1" : "0"},
                      {"ON_CPU", device == DeviceKind::cpu ? "1" : "0"},
                      {"TEAM", std::to_string(fluid_team_size)},
                      {"TEAMS", std::to_string(fluid_teams_in_group)}},
          .includes = included_by(file)};
}

Program fluid_program(const Device& device, std::string_view path, Arithmetic arithmetic) {
  const Source& file = kernel_file(path);
  return {device, file, fluid_program_options(file, device.info().kind, arithmetic)};
}

}  // namespace bifold::detail
