#include "compilers.hpp"

#include <array>

#include "finding.hpp"
#include "kernels.hpp"

namespace check {
namespace {

using bifold::detail::Compiler;

constexpr const char* cuda_builtins_path = "/bifold/cuda_builtins.h";

// clang-format off
constexpr std::array common_flags{
    "-resource-dir", BIFOLD_CLANG_RESOURCES, "-nostdlibinc", "-nogpulib", "-ferror-limit=0",
    "-DBF_CHECKING=1",
    "-Wall", "-Wtautological-unsigned-zero-compare", "-Wno-bitwise-instead-of-logical",
    // A file that is included need not be used whole.
    "-Wno-unused-function", "-Wno-unused-const-variable", "-Wno-unneeded-internal-declaration",
    // A driver would fail to link these.
    "-Werror=undefined-inline", "-Werror=undefined-internal"};

constexpr std::array opencl_flags{
    "-x", "cl", "-cl-std=CL1.2", "--target=spir64", "-Wc++-compat",
    // NVIDIA's compiler is an older Clang, without these.
    "-Wc23-extensions", "-Werror=fixed-enum-extension"};

constexpr std::array cuda_flags{
    "-x", "cuda", "-std=c++17", "--cuda-device-only", "--cuda-gpu-arch=sm_75", "-nogpuinc",
    "-include", cuda_builtins_path, "-DBF_LONG_AXIS=0", "-fno-builtin", "-fgnuc-version=0",
    // `= {0}` is the way to clear a struct in both languages.
    "-Wno-missing-braces",
    // What the glue makes errors.
    "-Werror=return-stack-address", "-Werror=return-type", "-Werror=uninitialized",
    "-Wno-error=sometimes-uninitialized",
    // NVRTC takes almost no extension of C++17.
    "-Werror=c99-extensions", "-Werror=c11-extensions", "-Werror=c++20-extensions",
    "-Werror=c++23-extensions", "-Werror=gnu-auto-type", "-Werror=gnu-case-range",
    "-Werror=gnu-conditional-omitted-operand", "-Werror=gnu-designator",
    "-Werror=gnu-label-as-value", "-Werror=gnu-statement-expression", "-Werror=vla",
    "-Werror=zero-length-array"};
// clang-format on

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace

std::vector<const char*> flags_for(const bifold::detail::CompilerTarget& target) {
  std::vector<const char*> flags{common_flags.begin(), common_flags.end()};
  if (target.compiler == Compiler::cuda) {
    flags.insert(flags.end(), cuda_flags.begin(), cuda_flags.end());
    return flags;
  }
  flags.insert(flags.end(), opencl_flags.begin(), opencl_flags.end());
  if (target.has_subgroups) flags.push_back("-fasm");
  return flags;
}

CXUnsavedFile cuda_builtins() {
  const std::string_view text = kernels::cuda_builtins.text;
  return {cuda_builtins_path, text.data(), text.size()};
}

std::string rule_of(Compiler compiler, bool is_error, std::string_view option,
                    std::string_view message) {
  if (compiler == Compiler::cuda) {
    // NVRTC only warns of these.
    if (option.starts_with("-Wc++11-narrowing")) return "narrowing";
    if (message.starts_with("cannot jump from")) return "jump-misses-init";
  } else if (option == "-Wc23-extensions") {
    const bool is_old = contains(message, "binary integer") || contains(message, "empty init");
    return std::string{is_old ? "" : error_rule};
  }
  if (is_error) return std::string{error_rule};
  return std::string{option.starts_with("-W") ? option.substr(2) : "warning"};
}

}  // namespace check
