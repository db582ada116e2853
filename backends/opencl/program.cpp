#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "backends/opencl/build_log.hpp"
#include "backends/opencl/objects.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::backend {
namespace {

namespace compute = boost::compute;
using detail::cat;

constexpr std::array<std::string_view, 2> kernel_keywords{"__kernel", "kernel"};

std::string flags_for(const Context& context, const CompileOptions& options) {
  // Never -w: NVIDIA keeps it for all later builds of the process, and it would silence their
  // checks.
  std::string flags =
      cat(options.subgroups.width != 0 ? context.subgroups.flags() : "-cl-std=CL1.2",
          " -DBF_CHECKING=", static_cast<int>(options.checking));
  if (options.fast_arithmetic && !options.has_strict_parts) {
    flags += " -cl-mad-enable -cl-denorms-are-zero -cl-no-signed-zeros";
  } else if (context.rounds_division) {
    flags += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  if (context.quirks.misaligns_arguments) flags += " -DBF_MISALIGNS_ARGUMENTS";
  if (context.quirks.limits_registers_by_flag && options.max_registers != 0)
    flags += cat(" -cl-nv-maxrregcount=", options.max_registers);
  return flags;
}

template <class T>
T kernel_limit(const compute::kernel& kernel, const Context& context,
               cl_kernel_work_group_info what) {
  T value{};
  check(clGetKernelWorkGroupInfo(kernel.get(), context.device, what, sizeof value, &value, nullptr),
        "clGetKernelWorkGroupInfo");
  return value;
}

struct Build {
  Build(const Context& context, const std::string& text, const CompileOptions& options) {
    const char* start = text.c_str();
    cl_int status = CL_SUCCESS;
    program = compute::program{
        clCreateProgramWithSource(context.context.get(), 1, &start, nullptr, &status), false};
    check(status, "clCreateProgramWithSource");
    status = clBuildProgram(program.get(), 1, &context.device, flags_for(context, options).c_str(),
                            nullptr, nullptr);
    // NVIDIA reports its assembler's errors, such as too much local memory, as an invalid binary.
    succeeded = status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BINARY;
    if (succeeded) check(status, "clBuildProgram");
  }

  [[nodiscard]] std::string log(const Context& context, const std::string& text) const try {
    const std::string raw =
        program.get_build_info<std::string>(CL_PROGRAM_BUILD_LOG, compute::device{context.device});
    return context.quirks.ignores_line_directives ? with_source_lines(raw, text) : raw;
  } catch (const compute::opencl_error& error) {
    fail(error.error_code(), "clGetProgramBuildInfo");
  }

  compute::program program;
  bool succeeded = false;
};

class ArgumentSetter {
 public:
  explicit ArgumentSetter(cl_kernel kernel) : kernel_{kernel} {}

  void operator()(std::span<const std::byte> value) { set(value.size(), value.data()); }
  void operator()(LocalBytes local) { set(local.bytes, nullptr); }
  void operator()(Address address) {
    cl_mem buffer = address.memory == nullptr ? nullptr : address.memory->buffer.get();
    const cl_ulong offset = address.offset;
    set(sizeof(cl_mem), static_cast<const void*>(&buffer));
    set(sizeof offset, &offset);
  }

 private:
  void set(std::size_t size, const void* value) {
    check(clSetKernelArg(kernel_, index_++, size, value), "clSetKernelArg");
  }

  cl_kernel kernel_;
  cl_uint index_ = 0;
};

}  // namespace

Preludes preludes() {
  return {detail::kernel_file("backends/opencl/glue.kernel"),
          detail::kernel_file("backends/opencl/dialect.kernel"),
          detail::kernel_file("backends/common/nvidia.kernel"),
          detail::kernel_file("backends/opencl/subgroups.kernel"), kernel_keywords};
}

std::string describe_compiler(const Context& context, const CompileOptions& options) {
  return cat(context.versions, " ", flags_for(context, options));
}

Handle<Module> compile(const Handle<Context>& context, const std::string& text,
                       const CompileOptions& options) {
  const Build build{*context, text, options};
  if (!build.succeeded) throw BuildError{build.log(*context, text)};
  return detail::make_driver_object<Module>(context, build.program, options.subgroups);
}

std::string compiler_log(const Context& context, const std::string& text,
                         const CompileOptions& options) {
  // A driver that finds the text in its own cache may give no log.
  const std::string unseen = cat(text, "\n// ", std::random_device{}(), "\n");
  return Build{context, unseen, options}.log(context, unseen);
}

std::string image_of(const Module& module) try {
  // The lists have an entry for each of the context's devices, built for or not.
  const std::vector<compute::device> devices = module.program.get_devices();
  const auto ours = static_cast<std::size_t>(
      std::ranges::find(devices, module.context->device, &compute::device::id) - devices.begin());
  std::vector<std::size_t> sizes(devices.size());
  check(clGetProgramInfo(module.program.get(), CL_PROGRAM_BINARY_SIZES,
                         std::span{sizes}.size_bytes(), sizes.data(), nullptr),
        "clGetProgramInfo");
  std::vector<std::string> images(devices.size());
  std::vector<char*> starts(devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    images[i].resize(sizes[i]);
    starts[i] = images[i].data();
  }
  check(clGetProgramInfo(module.program.get(), CL_PROGRAM_BINARIES, std::span{starts}.size_bytes(),
                         static_cast<void*>(starts.data()), nullptr),
        "clGetProgramInfo");
  return images.at(ours);
} catch (const compute::opencl_error& error) {
  fail(error.error_code(), "clGetProgramInfo");
}

Handle<Module> load(const Handle<Context>& context, const std::string& image,
                    const CompileOptions& options) {
  const std::size_t size = image.size();
  const auto* start = std::bit_cast<const unsigned char*>(image.c_str());
  cl_int status = CL_SUCCESS;
  const compute::program program{
      clCreateProgramWithBinary(context->context.get(), 1, &context->device, &size, &start, nullptr,
                                &status),
      false};
  if (status != CL_SUCCESS ||
      clBuildProgram(program.get(), 1, &context->device, flags_for(*context, options).c_str(),
                     nullptr, nullptr) != CL_SUCCESS) {
    return nullptr;
  }
  return detail::make_driver_object<Module>(Module{context, program, options.subgroups});
}

std::optional<Entry> find_function(const Handle<Module>& module, const std::string& name) {
  cl_int status = CL_SUCCESS;
  cl_kernel raw = clCreateKernel(module->program.get(), name.c_str(), &status);
  if (status == CL_INVALID_KERNEL_NAME) return std::nullopt;
  check(status, "clCreateKernel");
  auto function = detail::make_driver_object<Function>();
  function->kernel = compute::kernel{raw, false};
  function->name = cat("the launch of ", name);

  const Context& context = *module->context;
  if (context.quirks.confuses_ranges) {
    const std::scoped_lock lock{context.launch_orders->mutex};
    function->launch_order = &context.launch_orders->by_kernel[name];
  }
  const std::size_t group_size =
      context.quirks.understates_group_size
          ? context.info.max_group_size
          : kernel_limit<std::size_t>(function->kernel, context, CL_KERNEL_WORK_GROUP_SIZE);
  const auto local = kernel_limit<cl_ulong>(function->kernel, context, CL_KERNEL_LOCAL_MEM_SIZE);
  const std::optional<std::size_t> width =
      module->subgroups.width != 0
          ? context.subgroups.width_for(function->kernel,
                                        std::min(module->subgroups.group_size, group_size))
          : std::nullopt;
  return Entry{std::move(function), group_size, local, width};
}

void launch(Stream& stream, Function& function, const Range::Extent& groups,
            const Range::Extent& group, std::span<const Argument> arguments) {
  const Range::Extent items{groups[0] * group[0], groups[1] * group[1], groups[2] * group[2]};
  const std::scoped_lock lock{function.mutex};
  ArgumentSetter setter{function.kernel.get()};
  for (const Argument& argument : arguments) std::visit(setter, argument);
  const auto enqueue = [&](std::span<const cl_event> after, cl_event* event) {
    return clEnqueueNDRangeKernel(stream.queue.get(), function.kernel.get(), 3, nullptr,
                                  items.data(), group.data(), static_cast<cl_uint>(after.size()),
                                  after.empty() ? nullptr : after.data(), event);
  };
  const Context& context = *stream.context;
  const bool is_followed = !context.quirks.reports_failures;
  compute::event done;
  const cl_int status =
      function.launch_order == nullptr
          ? enqueue({}, is_followed ? &done.get() : nullptr)
          : function.launch_order->take(stream.queue.get(), items, std::cref(enqueue), done);
  if (status == CL_SUCCESS) {
    if (is_followed) context.commands->add(std::move(done), function.name);
    if (!context.quirks.starts_unflushed) check(clFlush(stream.queue.get()), "clFlush");
    return;
  }
  if (status == CL_INVALID_GLOBAL_WORK_SIZE) {
    throw InvalidArgument{cat(function.kernel.name(), ": this driver takes fewer work-items than ",
                              std::ranges::max(items), " along an axis; let each do more")};
  }
  const std::size_t size = group[0] * group[1] * group[2];
  if ((status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE) &&
      size > kernel_limit<std::size_t>(function.kernel, context, CL_KERNEL_WORK_GROUP_SIZE)) {
    throw InvalidArgument{
        cat(function.kernel.name(), ": a group of ", size,
            " work-items needs more registers than there are; use smaller groups")};
  }
  fail(status, cat("launching ", function.kernel.name()));
}

}  // namespace bifold::backend
