#include "backends/opencl/platforms.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "backends/opencl/quirks.hpp"
#include "hal/support/text.hpp"

namespace bifold::backend {
namespace {

namespace fs = std::filesystem;
using detail::cat;
using detail::environment;

/// Gives the threads that start within a scope a large stack.
///
/// PoCL starts its threads when it is loaded, and keeps the private memory of a whole group on
/// their stacks. It tells neither that size nor theirs, so a large array would crash the process.
class LargeStacks {
 public:
  LargeStacks() {
    // CUDA's limit of 512 KiB for each of 4,096 work-items, and room for the driver's own frames.
    constexpr std::size_t wanted = std::size_t{2048 + 64} << 20U;
    if (!address_space_is_free() || pthread_getattr_default_np(&usual_) != 0) return;
    has_usual_ = true;
    pthread_attr_getstacksize(&usual_, &usual_bytes_);
    const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    set_default(std::max(usual_bytes_, std::min(wanted, memory / 4)));
  }
  LargeStacks(const LargeStacks&) = delete;
  LargeStacks& operator=(const LargeStacks&) = delete;
  ~LargeStacks() {
    if (!has_usual_) return;
    set_default(usual_bytes_);
    pthread_attr_destroy(&usual_);
  }

 private:
  // A stack costs only the pages that are touched, unless the system counts all that are mapped.
  static bool address_space_is_free() {
    const auto is_unlimited = [](auto resource) {
      rlimit limit{};
      return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
    };
    constexpr char never_overcommits = '2';
    return is_unlimited(RLIMIT_AS) && is_unlimited(RLIMIT_DATA) &&
           std::ifstream{"/proc/sys/vm/overcommit_memory"}.get() != never_overcommits;
  }

  void set_default(std::size_t bytes) {
    if (pthread_attr_setstacksize(&usual_, bytes) == 0) pthread_setattr_default_np(&usual_);
  }

  pthread_attr_t usual_{};
  std::size_t usual_bytes_ = 0;
  bool has_usual_ = false;
};

template <class Id, class List>
std::vector<Id> ids_from(const List& list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  if (list(count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

// The files from which the ICD loader learns of drivers.
std::vector<fs::path> icd_files() {
  const std::string chosen = environment("OCL_ICD_VENDORS");
  if (chosen.ends_with(".icd")) return {chosen};
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator at{chosen.empty() ? "/etc/OpenCL/vendors" : chosen, error}, end;
       !error && at != end; at.increment(error)) {
    if (at->path().extension() == ".icd") files.push_back(at->path());
  }
  std::ranges::sort(files);
  return files;
}

// Empty if the driver loads.
std::string load_failure(const fs::path& icd_file) {
  std::string library;
  std::getline(std::ifstream{icd_file}, library);
  if (library.empty()) return "it cannot be read, or is empty";
  // It is never closed: few drivers survive that.
  if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return {};
  return dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps the text for each thread
}

std::string name_of(cl_platform_id platform) {
  std::array<char, 256> name{};
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr);
  return name.data();
}

// PoCL offers no device unless it can make its cache folder. Empty if it can.
std::string pocl_cache_failure() {
  for (const char* variable : {"POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"}) {
    const fs::path folder = environment(variable);
    if (folder.empty()) continue;
    std::error_code error;
    if (fs::is_directory(folder, error) && access(folder.c_str(), W_OK) == 0) return {};
    return cat(", as it cannot make its cache folder in ", folder.string(), ", which ", variable,
               " names; set POCL_CACHE_DIR to a folder that you can write");
  }
  return {};
}

}  // namespace

std::vector<cl_device_id> all_devices() {
  const LargeStacks stacks;
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : ids_from<cl_platform_id>(clGetPlatformIDs)) {
    const auto list = [platform](cl_uint room, cl_device_id* ids, cl_uint* count) {
      return clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count);
    };
    for (cl_device_id id : ids_from<cl_device_id>(list)) all.push_back(id);
  }
  return all;
}

std::string why_no_devices() {
  const std::vector<cl_platform_id> platforms = ids_from<cl_platform_id>(clGetPlatformIDs);
  std::string causes;
  for (cl_platform_id platform : platforms) {
    const std::string name = name_of(platform);
    causes += cat("\n  the driver \"", name, "\" is loaded, but offers no usable device",
                  name == pocl_platform ? pocl_cache_failure() : "");
  }
  for (const fs::path& file : icd_files()) {
    if (const std::string failure = load_failure(file); !failure.empty()) {
      causes += cat("\n  the driver in ", file.string(), " does not load: ", failure);
    } else if (platforms.empty()) {
      causes += cat("\n  the driver in ", file.string(), " loads, but finds none of its hardware");
    }
  }
  return cat(
      "no OpenCL device found:",
      causes.empty() ? " install your GPU's driver, or pocl-opencl-icd to run on the CPU" : causes);
}

}  // namespace bifold::backend
