#pragma once

#include <bifold/program.hpp>

#include "hal/compiler/translate.hpp"
#include "hal/contract/driver.hpp"

namespace bifold::detail {

/// The whole text that the compiler gets: preludes, defines and the translated source.
/// `as_written` is TranslationOptions'.
Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, bool as_written = false);

}  // namespace bifold::detail
