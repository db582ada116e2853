#pragma once

#include <bifold/device.hpp>

#include <mutex>
#include <utility>

#include "hal/access.hpp"
#include "hal/builtin.hpp"
#include "hal/contract.hpp"
#include "hal/pool.hpp"

namespace bifold::detail {

/// What all handles to one device share.
class DeviceState {
 public:
  explicit DeviceState(backend::Description description)
      : description_{std::move(description)}, pool_{description_.info} {}

  [[nodiscard]] const backend::Description& description() const noexcept { return description_; }
  [[nodiscard]] const DeviceInfo& info() const noexcept { return description_.info; }
  [[nodiscard]] Pool& pool() noexcept { return pool_; }
  [[nodiscard]] BuiltinCache& builtins() noexcept { return builtins_; }

  /// Opened on first use, so that listing devices wakes none of them.
  const backend::Handle<backend::Context>& context() {
    const std::scoped_lock lock{opening_};
    if (!context_) context_ = backend::open_device(description_);
    return context_;
  }

 private:
  backend::Description description_;
  std::mutex opening_;
  backend::Handle<backend::Context> context_;
  Pool pool_;
  BuiltinCache builtins_;
};

}  // namespace bifold::detail
