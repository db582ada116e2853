#include <bifold/error.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <mutex>
#include <utility>

#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/objects.hpp"
#include "cuda_kernels.hpp"
#include "hal/text.hpp"

namespace bifold::backend {

using detail::cat;

struct Module {
  struct Build {
    std::vector<char> image;
    Owned<cudaLibrary_t, cudaLibraryUnload> library;
  };

  Context context;
  std::string text;
  CompileOptions options;
  std::mutex mutex;
  std::array<Build, 3> builds;  ///< By the axis that may pass 65,535 groups; made when needed.
};

struct Function {
  Handle<Module> module;
  std::string name;
  cudaKernel_t kernel = nullptr;
};

namespace {

constexpr std::array<std::string_view, 1> kernel_keywords{"__global__"};
constexpr std::size_t max_short_axis = 65535;

cudaLibrary_t library_of(Module& module, std::size_t long_axis) {
  Module::Build& build = module.builds.at(long_axis);
  if (!build.library) {
    build.image = compile_image(cat("#define BF_LONG_AXIS ", long_axis, "\n", module.text),
                                module.context.architecture, module.options);
    const OnDevice scope{module.context};
    cudaLibrary_t library = nullptr;
    check(
        cudaLibraryLoadData(&library, build.image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "cudaLibraryLoadData");
    build.library.reset(library);
  }
  return build.library.get();
}

// Null if the module has no kernel of that name.
cudaKernel_t kernel_in(Module& module, std::size_t long_axis, const std::string& name) {
  const std::scoped_lock lock{module.mutex};
  cudaKernel_t kernel = nullptr;
  const cudaError_t status =
      expect(cudaLibraryGetKernel(&kernel, library_of(module, long_axis), name.c_str()));
  if (status == cudaErrorSymbolNotFound) return nullptr;
  check(status, "cudaLibraryGetKernel");
  return kernel;
}

dim3 as_dim3(const Range::Extent& extent) {
  return {static_cast<unsigned>(extent[0]), static_cast<unsigned>(extent[1]),
          static_cast<unsigned>(extent[2])};
}

/// The array of pointers to arguments that the driver takes.
class ArgumentTable {
 public:
  void operator()(std::span<const std::byte> value) { push(value.data()); }
  void operator()(Address address) {
    push_word(std::bit_cast<std::uintptr_t>(pointer_to(address)));
  }
  void operator()(LocalBytes local) {
    push_word(std::exchange(local_bytes_, local_bytes_ + local.bytes));
  }

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the driver only reads them
  [[nodiscard]] void** pointers() { return const_cast<void**>(pointers_.data()); }
  [[nodiscard]] std::size_t local_bytes() const { return local_bytes_; }

 private:
  void push(const void* argument) { pointers_.at(count_++) = argument; }
  void push_word(std::uint64_t word) { push(&(words_.at(count_) = word)); }

  std::array<const void*, max_arguments> pointers_{};
  std::array<std::uint64_t, max_arguments> words_{};
  std::size_t count_ = 0;
  std::size_t local_bytes_ = 0;
};

}  // namespace

const Preludes& preludes() noexcept {
  static constexpr Preludes texts{kernels::glue, kernels::dialect, kernel_keywords};
  return texts;
}

Handle<Module> compile(const Handle<Context>& context, const std::string& text,
                       const CompileOptions& options) {
  auto module = std::make_shared<Module>();
  module->context = *context;
  module->text = text;
  module->options = options;
  library_of(*module, 0);
  return module;
}

std::optional<Entry> find_function(const Handle<Module>& module, const std::string& name) {
  const OnDevice scope{module->context};
  cudaKernel_t kernel = kernel_in(*module, 0, name);
  if (kernel == nullptr) return std::nullopt;
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
  return Entry{std::make_shared<Function>(Function{module, name, kernel}),
               static_cast<std::size_t>(attributes.maxThreadsPerBlock), attributes.sharedSizeBytes};
}

void launch(Stream& stream, Function& function, const Range::Extent& groups,
            const Range::Extent& group, std::span<const Argument> arguments) {
  const OnDevice scope{stream.context};
  cudaKernel_t kernel = function.kernel;
  Range::Extent grid = groups;
  // With fewer than 2^31 groups in all, at most one axis is long.
  for (const std::size_t axis : {1U, 2U}) {
    if (groups.at(axis) <= max_short_axis) continue;
    if (function.module->options.native) {
      throw InvalidArgument{cat(function.name, ": native CUDA text takes at most ", max_short_axis,
                                " groups along y and z, not ", groups.at(axis))};
    }
    kernel = kernel_in(*function.module, axis, function.name);
    std::swap(grid[0], grid.at(axis));
  }

  ArgumentTable table;
  for (const Argument& argument : arguments) std::visit(table, argument);
  const cudaError_t status =
      cudaLaunchKernel(kernel, as_dim3(grid), as_dim3(group), table.pointers(), table.local_bytes(),
                       stream.stream.get());
  if (status != cudaSuccess) fail(status, cat("launching ", function.name));
}

}  // namespace bifold::backend
