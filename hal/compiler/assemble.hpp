#pragma once

#include <bifold/program.hpp>

#include "hal/compiler/translator/translate.hpp"
#include "hal/contract/driver.hpp"

namespace bifold::detail {

struct AssemblyOptions {
  std::size_t subgroup_width = 0;  ///< A backend::SubgroupRequest's.
  bool as_written = false;         ///< See TranslationOptions.
  bool describes = true;           ///< See TranslationOptions.
  backend::Preludes preludes = backend::preludes();
};

/// The whole text that the compiler gets: preludes, defines and the translated source.
Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, const AssemblyOptions& how = {});

}  // namespace bifold::detail
