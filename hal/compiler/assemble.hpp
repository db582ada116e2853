#pragma once

#include <bifold/program.hpp>

#include "hal/compiler/translate.hpp"
#include "hal/contract/driver.hpp"

namespace bifold::detail {

/// The whole text that the compiler gets: preludes, defines and the translated source.
/// `subgroup_width` is a backend::SubgroupRequest's, and the two flags are TranslationOptions'.
Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, std::size_t subgroup_width = 0,
                     bool as_written = false, bool describes = true);

}  // namespace bifold::detail
