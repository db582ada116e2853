// Attaches itself through NVTX_INJECTION64_PATH, as Nsight does, and prints each range.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

namespace {

int push(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* range) {
  return std::printf("push %s\n", range->message.ascii);
}

int pop(nvtxDomainHandle_t /*domain*/) { return std::puts("pop"); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,cppcoreguidelines-pro-type-reinterpret-cast): NVTX's
// way
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) == 0) return 0;
  *table[NVTX_CBID_CORE2_DomainRangePushEx] =
      reinterpret_cast<NvtxFunctionPointer>(reinterpret_cast<void (*)()>(push));
  *table[NVTX_CBID_CORE2_DomainRangePop] =
      reinterpret_cast<NvtxFunctionPointer>(reinterpret_cast<void (*)()>(pop));
  return 1;
}
// NOLINTEND(readability-identifier-naming,cppcoreguidelines-pro-type-reinterpret-cast)
