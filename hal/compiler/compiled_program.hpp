#pragma once

#include <bifold/program.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hal/compiler/translator/translate.hpp"
#include "hal/contract/driver.hpp"
#include "hal/support/type_name.hpp"

namespace bifold::detail {

class CompiledProgram;
struct Assertions;
struct PointerUses;

struct KernelState {
  std::string name;
  const DeviceState* device = nullptr;
  backend::Entry entry;
  std::shared_ptr<CompiledProgram> program;
  bool is_declared_by_user = false;                   ///< Not the library's, and no describer.
  std::shared_ptr<const Assertions> assertions = {};  ///< Null unless it takes their Fault.
};

/// An image from an earlier build. It is used only if `stamp` shows that nothing has changed.
struct Prebuilt {
  std::string stamp;
  std::string image;
};

struct BuildOptions {
  backend::Checking checking = backend::Checking::errors;
  bool as_written = false;     ///< See TranslationOptions.
  unsigned max_registers = 0;  ///< See backend::CompileOptions.
  backend::SubgroupRequest subgroups = {};
  Prebuilt prebuilt = {};
  bool describes = true;  ///< See TranslationOptions.
};

/// A text that is loaded on one device: from a prebuilt image, the disk cache or the compiler.
class CompiledProgram : public std::enable_shared_from_this<CompiledProgram> {
 public:
  /// Throws BuildError, with the device and the options before the log.
  CompiledProgram(DeviceState& device, const Source& source, const ProgramOptions& options,
                  const BuildOptions& how);

  [[nodiscard]] const std::vector<Declaration>& declarations() const noexcept {
    return translation_.declarations;
  }

  /// Whether the compiler saw a kernel of that name.
  [[nodiscard]] bool has_kernel(const std::string& name) const;

  /// Nothing if it did not. Throws BuildError if the kernel cannot run on the device.
  [[nodiscard]] std::optional<KernelState> kernel(const std::string& name);

  /// That kernel, from a build for ranges that pass `max_short_axis` groups along `axis`.
  [[nodiscard]] backend::Function& with_long_axis(const std::string& name, std::size_t axis);

  /// For BIFOLD_CHECK. It lasts as long as the program.
  [[nodiscard]] PointerUses& pointer_uses(const std::string& kernel);

  [[nodiscard]] Prebuilt prebuilt() const;

  /// Compiles the text again, with the compiler's warnings on.
  [[nodiscard]] std::vector<backend::Diagnostic> diagnose() const;

 private:
  bool build_with_assertions(const Prebuilt& prebuilt);
  [[nodiscard]] std::string symbol_of(const std::string& name) const;
  [[nodiscard]] std::string key_for(const backend::CompileOptions& options) const;
  [[nodiscard]] std::string stamp() const;
  [[nodiscard]] backend::Handle<backend::Module> build(const backend::CompileOptions& options,
                                                       const Prebuilt& prebuilt) const;

  DeviceState* device_;
  backend::CompileOptions options_;
  bool is_users_;
  Translation translation_;
  std::shared_ptr<const Assertions> assertions_;
  std::array<backend::Handle<backend::Module>, 3> modules_;  // by long axis; made when needed
  std::mutex mutex_;
  std::map<std::pair<std::string, std::size_t>, backend::Handle<backend::Function>> long_kernels_;
  std::map<std::string, std::shared_ptr<PointerUses>> pointer_uses_;
};

/// The files whose lines a diagnostic may name.
std::vector<Source> files_of(const Source& source, const ProgramOptions& options);

}  // namespace bifold::detail
