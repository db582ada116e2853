#pragma once

#include <bifold/program.hpp>

#include <string>
#include <vector>

#include "files.hpp"
#include "finding.hpp"

namespace check {

struct Settings {
  std::vector<bifold::Define> defines = {};
  std::vector<std::string> elements = {};  ///< A ProgramFamily's types; none for a Program.
  bool is_fast = false;                    ///< With Arithmetic::fast, which promises no bits.
};

/// All findings that no comment allows. Throws InvalidArgument for a define that a Program refuses.
std::vector<Finding> check_program(const ProgramFiles& files, const Settings& settings);

}  // namespace check
