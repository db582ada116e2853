#pragma once

#include <bifold/program.hpp>
#include <bifold/source.hpp>

#include <initializer_list>

#include "hal/contract/driver.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {

/// All that one of the library's own programs is compiled from.
struct ProgramSpec {
  Source source;  ///< From `kernel_file`. The files that it includes need not be listed.
  ProgramOptions options = {};
  unsigned max_registers = 0;  ///< See backend::CompileOptions.
  backend::SubgroupRequest subgroups = {};

  void define(std::initializer_list<Define> defines) {
    options.defines.insert(options.defines.end(), defines);
  }
};

/// The same, with the files that its source includes among its options.
inline ProgramSpec with_includes(ProgramSpec spec) {
  spec.options.includes = included_by(spec.source);
  return spec;
}

}  // namespace bifold::detail
