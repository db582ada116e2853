#pragma once

// The fluid's kernels come in several programs, and each is built only for a fluid that needs it.

#include <bifold/device.hpp>
#include <bifold/kernel.hpp>
#include <bifold/program.hpp>

#include <cstddef>
#include <string_view>

namespace bifold::detail {

// As in fluid_teams.kernel.
inline constexpr std::size_t fluid_team_size = 8;
inline constexpr std::size_t fluid_teams_in_group = 8;

ProgramOptions fluid_program_options(const Source& file, DeviceKind device, Arithmetic arithmetic);
Program fluid_program(const Device& device, std::string_view path, Arithmetic arithmetic);

/// Turns into whichever kernel it initialises.
struct NamedKernel {
  const Program* program;
  std::string_view name;

  template <class... Args>
  operator Kernel<Args...>() const {
    return program->kernel<Args...>(name);
  }
};

}  // namespace bifold::detail
