#pragma once

#include <bifold/program.hpp>

#include "hal/compiler/translate.hpp"
#include "hal/contract/driver.hpp"

namespace bifold::detail {

/// The whole text that the compiler gets: preludes, defines and the translated source.
/// The two flags are TranslationOptions'.
Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, bool as_written = false, bool describes = true);

}  // namespace bifold::detail
