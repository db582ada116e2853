#include "hal/compiler/compiled_program.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "hal/compiler/assemble.hpp"
#include "hal/compiler/assertions.hpp"
#include "hal/compiler/diagnostics.hpp"
#include "hal/compiler/kernel_cache.hpp"
#include "hal/compiler/pointer_uses.hpp"
#include "hal/runtime/device_state.hpp"
#include "hal/runtime/watch/switches.hpp"
#include "hal/support/arithmetic.hpp"
#include "hal/support/record.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::string settings_of(const ProgramOptions& options) {
  std::string text =
      options.arithmetic == Arithmetic::fast ? "fast arithmetic" : "strict arithmetic";
  for (const Define& define : options.defines) text += cat(", ", define.name, "=", define.value);
  return text;
}

// A log with no error that names a line, such as the assembler's, is shown as it is.
std::string explained(const std::string& log, std::span<const Source> files) {
  std::string errors = describe_errors(backend::parse_log(log), files);
  if (errors.empty()) errors = log;
  if (errors.ends_with('\n')) errors.pop_back();
  return errors;
}

void note_printed_assertions(const Assertions& assertions) {
  std::fputs(
      cat("bifold: BIFOLD_CHECK: a macro hides a call to a function that asserts, so failures "
          "in DEVICE functions are printed, but not thrown, in the program that has ",
          assertions.places.front(), "\n")
          .c_str(),
      stderr);
}

}  // namespace

std::vector<Source> files_of(const Source& source, const ProgramOptions& options) {
  std::vector<Source> files{source};
  files.insert(files.end(), options.includes.begin(), options.includes.end());
  return files;
}

CompiledProgram::CompiledProgram(DeviceState& device, const Source& source,
                                 const ProgramOptions& options, const BuildOptions& how)
    : device_{&device},
      options_{.fast_arithmetic = options.arithmetic == Arithmetic::fast,
               .native = options.language == Language::native,
               .max_registers = how.max_registers,
               .checking = how.checking,
               .subgroups = how.subgroups},
      is_users_{how.describes} {
  try {
    translation_ = assemble(device.description(), source, options,
                            {how.subgroups.width, how.as_written, how.describes});
    options_.has_strict_parts = translation_.has_strict_names;
    if (check_mode() == CheckMode::off || !build_with_assertions(how.prebuilt))
      modules_[0] = build(options_, how.prebuilt);
  } catch (const BuildError& error) {
    throw BuildError{cat("Program: ", source.name, " does not build for ", device.info().name, " (",
                         settings_of(options), "):\n",
                         explained(error.what(), files_of(source, options)))};
  }
}

bool CompiledProgram::has_kernel(const std::string& name) const {
  return std::ranges::count(declarations(), name, &Declaration::name) != 0 &&
         backend::find_function(modules_[0], symbol_of(name));
}

std::optional<KernelState> CompiledProgram::kernel(const std::string& name) {
  std::optional<backend::Entry> entry = backend::find_function(modules_[0], symbol_of(name));
  if (!entry) return std::nullopt;
  const DeviceInfo& device = device_->info();
  if (entry->local_memory_bytes > device.local_memory_bytes) {
    throw BuildError{cat("kernel: ", name, " declares ", entry->local_memory_bytes,
                         " bytes of local memory, but ", device.name, " has ",
                         device.local_memory_bytes)};
  }
  const bool is_declared = std::ranges::count(declarations(), name, &Declaration::name) != 0;
  const bool asserts = assertions_ && assertions_->kernels.contains(symbol_of(name));
  return KernelState{name,
                     device_,
                     std::move(*entry),
                     shared_from_this(),
                     is_users_ && is_declared,
                     asserts ? assertions_ : nullptr};
}

backend::Function& CompiledProgram::with_long_axis(const std::string& name, std::size_t axis) {
  if (options_.native) {
    throw InvalidArgument{cat(name, ": native text takes at most ",
                              device_->description().max_short_axis, " groups along y and z")};
  }
  const std::scoped_lock lock{mutex_};
  backend::Handle<backend::Function>& function = long_kernels_[{name, axis}];
  if (function) return *function;

  backend::CompileOptions options = options_;
  options.long_axis = axis;
  if (!modules_.at(axis)) modules_.at(axis) = build(options, {});
  const std::optional<backend::Entry> entry =
      backend::find_function(modules_.at(axis), symbol_of(name));
  if (!entry) throw BuildError{cat(name, " is missing from the build for long ranges")};
  function = entry->function;
  return *function;
}

PointerUses& CompiledProgram::pointer_uses(const std::string& kernel) {
  const std::scoped_lock lock{mutex_};
  std::shared_ptr<PointerUses>& uses = pointer_uses_[kernel];
  if (!uses) uses = std::make_shared<PointerUses>(translation_, kernel);
  return *uses;
}

Prebuilt CompiledProgram::prebuilt() const { return {stamp(), backend::image_of(*modules_[0])}; }

std::vector<backend::Diagnostic> CompiledProgram::diagnose() const {
  backend::CompileOptions options = options_;
  options.checking = backend::Checking::warnings;
  return backend::parse_log(backend::compiler_log(*device_->context(), translation_.text, options));
}

// The text is part of every key and stamp, so no image crosses the switch. Errors of the text's own
// come from a plain build, which has their true columns. False if the text has no assertion.
bool CompiledProgram::build_with_assertions(const Prebuilt& prebuilt) {
  const std::string plain = translation_.text;
  for (const bool through_helpers : {true, false}) {
    std::optional<AssertingText> live = with_live_assertions(plain, through_helpers);
    if (!live) return false;
    translation_.text = std::move(live->text);
    try {
      modules_[0] = build(options_, prebuilt);
      if (!through_helpers) note_printed_assertions(live->assertions);
      assertions_ = std::make_shared<const Assertions>(std::move(live->assertions));
      return true;
    } catch (const BuildError&) {
      translation_.text = plain;
      if (through_helpers) continue;
      static_cast<void>(build(options_, {}));
      throw;
    }
  }
  return false;
}

// Unlike a key of the cache, it leaves out the checks: a binary has passed those that it had to.
std::string CompiledProgram::stamp() const {
  backend::CompileOptions options = options_;
  options.checking = backend::Checking::none;
  return cat(fingerprint(key_for(options)));
}

std::string CompiledProgram::symbol_of(const std::string& name) const {
  const auto declared = std::ranges::find(declarations(), name, &Declaration::name);
  return declared == declarations().end() ? name : declared->symbol;
}

std::string CompiledProgram::key_for(const backend::CompileOptions& options) const {
  return cat(backend::name(), "\n", device_->info().name, "\n", device_->info().platform, "\n",
             backend::describe_compiler(*device_->context(), options), "\n", translation_.text);
}

backend::Handle<backend::Module> CompiledProgram::build(const backend::CompileOptions& options,
                                                        const Prebuilt& prebuilt) const {
  const std::string key = key_for(options);
  // The key does not cover a file that the compiler finds for itself.
  const auto cache = translation_.is_whole ? KernelCache::from_environment() : std::nullopt;

  std::optional<std::string> image;
  if (!prebuilt.image.empty() && prebuilt.stamp == stamp()) {
    image = prebuilt.image;
  } else if (cache) {
    image = cache->find(key);
  }
  const backend::Handle<backend::Context>& context = device_->context();
  if (auto module = image && !image->empty() ? backend::load(context, *image, options) : nullptr) {
    device_->count_loaded();
    return module;
  }

  // A compiler folds constants on this thread, whose denormals may be flushed.
  auto module =
      in_default_arithmetic([&] { return backend::compile(context, translation_.text, options); });
  // An empty image says that the program was left to the driver's own cache, which has just found
  // it.
  if (image && image->empty()) {
    device_->count_loaded();
    return module;
  }
  device_->count_compiled();
  if (cache) {
    const bool leaves_it = device_->description().has_costly_images && !cache->is_chosen();
    cache->store(key, leaves_it ? "" : backend::image_of(*module));
  }
  return module;
}

}  // namespace bifold::detail
