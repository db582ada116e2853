// NVTX is headers alone. It loads the profiler's library, if there is one, at the first call.
// A toolkit that is installed in parts may lack it, and then there are no ranges.

#include "hal/contract/driver.hpp"
#include "hal/support/text.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

namespace bifold::backend {
namespace {

// Null unless a tool has attached itself.
nvtxDomainHandle_t nvtx_domain() {
  static auto* const domain = nvtxDomainCreateA("Bifold");
  return domain;
}

}  // namespace

bool has_profiler() {
  return nvtx_domain() != nullptr || !detail::environment("NVTX_INJECTION64_PATH").empty();
}

void begin_range(const std::string& name) noexcept {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
  attributes.message.ascii = name.c_str();
  nvtxDomainRangePushEx(nvtx_domain(), &attributes);
}

void end_range() noexcept { nvtxDomainRangePop(nvtx_domain()); }

}  // namespace bifold::backend

#else

bool bifold::backend::has_profiler() { return false; }
void bifold::backend::begin_range(const std::string& /*name*/) noexcept {}
void bifold::backend::end_range() noexcept {}

#endif
