#include "hal/assemble.hpp"

#include <vector>

#include "hal/text.hpp"
#include "hal_kernels.hpp"

namespace bifold::detail {
namespace {

std::string verbatim(const Source& source) {
  return cat(line_directive(1, cat("bifold/", source.name)), source.text, "\n");
}

std::string dialect_prelude(const backend::Description& device) {
  const bool nvidia = device.nvidia_architecture != 0;
  const auto capability = [](std::string_view name, bool present) {
    return present ? cat("#define BIFOLD_HAS_", name, " 1\n") : "";
  };
  return cat(capability("F64", device.info.fp64), capability("ATOMICS64", device.info.atomics64),
             capability("SUBGROUPS", nvidia), capability("DEVICE_FENCE", nvidia),
             verbatim(backend::preludes().dialect), verbatim(kernels::vectors),
             verbatim(kernels::numbers), verbatim(kernels::groups), verbatim(kernels::fault),
             verbatim(kernels::length), verbatim(kernels::view),
             nvidia ? verbatim(kernels::nvidia) : "");
}

}  // namespace

Translation assemble(const backend::Description& device, const Source& source,
                     const ProgramOptions& options, bool as_written) {
  const bool native = options.language == Language::native;
  std::string text = options.arithmetic == Arithmetic::fast ? "#define BF_FAST 1\n" : "";
  text += verbatim(backend::preludes().glue);
  text += verbatim(kernels::describe);
  if (!native) text += dialect_prelude(device);
  text += "BF_BEGIN_CHECKS\n";

  std::vector<Source> includes = options.includes;
  if (!native) {
    includes.push_back({"bifold/complex.kernel", kernels::complex.text});
    includes.push_back({"bifold/detail/half.kernel", kernels::half.text});
    includes.push_back({"bifold/image.kernel", kernels::image.text});
    includes.push_back({"bifold/math.kernel", kernels::math.text});
    includes.insert(includes.end(), algorithm_includes().begin(), algorithm_includes().end());
  }
  Translation translation = translate(
      source, {options.defines, includes,
               native ? backend::preludes().kernel_keywords : std::span<const std::string_view>{},
               as_written});
  translation.text.insert(0, text);
  return translation;
}

}  // namespace bifold::detail
