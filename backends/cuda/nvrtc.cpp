#include "backends/cuda/nvrtc.hpp"

#include <bifold/error.hpp>

#include <nvrtc.h>

#include <algorithm>
#include <memory>
#include <type_traits>

#include "hal/text.hpp"

namespace bifold::backend {
namespace {

using detail::cat;

struct ProgramDestroyer {
  void operator()(nvrtcProgram program) const noexcept { nvrtcDestroyProgram(&program); }
};

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw DeviceError{cat("NVRTC failed: ", nvrtcGetErrorString(status))};
}

// The newest architecture that NVRTC knows, up to `wanted`.
unsigned known_architecture(unsigned wanted) {
  int count = 0;
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(static_cast<std::size_t>(count));
  check_nvrtc(nvrtcGetSupportedArchs(known.data()));
  unsigned best = 0;
  for (const int each : known) {
    const auto architecture = static_cast<unsigned>(each);
    if (architecture <= wanted) best = std::max(best, architecture);
  }
  return best;
}

template <class GetSize, class Get>
std::vector<char> fetch(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::vector<char> bytes(size + 1);
  check_nvrtc(get(program, bytes.data()));
  return bytes;
}

}  // namespace

std::vector<char> compile_image(const std::string& text, unsigned architecture,
                                const CompileOptions& options) {
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, text.c_str(), "program", 0, nullptr, nullptr));
  const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, ProgramDestroyer> owner{program};

  // Machine code wherever possible: a driver older than NVRTC cannot load its PTX.
  const unsigned known = known_architecture(architecture);
  const bool native = known == architecture;
  const std::string target = cat(native ? "-arch=sm_" : "-arch=compute_", known);
  const std::vector<const char*> flags{
      target.c_str(), "-std=c++17", "-w", "-lineinfo",
      options.fast_arithmetic ? "--use_fast_math" : "--fmad=false"};
  const nvrtcResult status =
      nvrtcCompileProgram(program, static_cast<int>(flags.size()), flags.data());
  if (status == NVRTC_ERROR_COMPILATION) {
    throw BuildError{fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).data()};
  }
  check_nvrtc(status);
  return native ? fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                : fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
}

}  // namespace bifold::backend
