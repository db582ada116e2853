#include "hal/compiler/assemble.hpp"

#include <vector>

#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// Its name marks it as none of the user's.
std::string verbatim(const Source& source) {
  return cat(line_directive(1, cat("bifold/", source.name)), source.text, "\n");
}

std::string dialect_prelude(const backend::Description& device, const backend::Preludes& backend) {
  const bool ptx = device.capabilities.inline_ptx;
  const auto capability = [](std::string_view name, bool present) {
    return present ? cat("#define BIFOLD_HAS_", name, " 1\n") : "";
  };
  std::string text =
      cat(capability("F64", device.info.fp64), capability("ATOMICS64", device.info.atomics64),
          capability("SUBGROUPS", ptx), capability("DEVICE_FENCE", ptx), verbatim(backend.dialect));
  for (const std::string_view part : {"vectors", "numbers", "groups", "fault", "length", "view"}) {
    text += verbatim(kernel_file(cat("hal/dialect/", part, ".kernel")));
  }
  return ptx ? text + verbatim(backend.inline_ptx) : text;
}

}  // namespace

Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, std::size_t subgroup_width, bool as_written,
                     bool describes) {
  const bool native = options.language == Language::native;
  std::string text = options.arithmetic == Arithmetic::fast ? "#define BF_FAST 1\n" : "";
  if (subgroup_width != 0) text += cat("#define BF_SUBGROUP_WIDTH ", subgroup_width, "\n");
  const backend::Preludes preludes = backend::preludes();
  text += verbatim(preludes.glue);
  text += verbatim(kernel_file("hal/dialect/describe.kernel"));
  if (!native) text += dialect_prelude(device, preludes);
  if (subgroup_width != 0 && !device.capabilities.inline_ptx) text += verbatim(preludes.subgroups);
  text += "BF_BEGIN_CHECKS\n";

  std::vector<Source> includes = options.includes;
  if (!native)
    includes.insert(includes.end(), dialect_includes().begin(), dialect_includes().end());
  Translation translation =
      translate(source, {options.defines, includes,
                         native ? preludes.kernel_keywords : std::span<const std::string_view>{},
                         as_written, describes});
  translation.text.insert(0, text);
  return translation;
}

}  // namespace bifold::detail
