#pragma once

#include <bifold/program.hpp>

#include "hal/contract.hpp"
#include "hal/translate.hpp"

namespace bifold::detail {

/// The files that algorithms/ adds to the dialect, by the names that `#include` takes.
std::span<const Source> algorithm_includes() noexcept;

/// The whole text that the compiler gets: preludes, defines and the translated source.
/// `as_written` is TranslationOptions'.
Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, bool as_written = false);

}  // namespace bifold::detail
