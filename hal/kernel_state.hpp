#pragma once

#include <bifold/program.hpp>

#include <optional>
#include <string>
#include <vector>

#include "hal/contract.hpp"
#include "hal/translate.hpp"

namespace bifold::detail {

struct KernelState {
  std::string name;
  const DeviceState* device = nullptr;
  backend::Entry entry;
};

struct CompiledProgram {
  backend::Handle<backend::Module> module;
  std::vector<Declaration> declarations;
};

/// The dialect's name for a number or a vector; for any other type, a description.
std::string type_name(const Type& type);

/// The whole text that the compiler gets: preludes, defines and the translated source.
Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options);

CompiledProgram compile(DeviceState& device, const Source& source, const ProgramOptions& options,
                        unsigned max_registers = 0);

/// Nothing if the compiler saw no kernel of that name. Throws BuildError if it cannot run there.
std::optional<KernelState> load_kernel(const DeviceState& device, const CompiledProgram& program,
                                       const std::string& name);

}  // namespace bifold::detail
