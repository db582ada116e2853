#pragma once

// The host's side of subgroups.kernel.

#include <boost/compute/device.hpp>
#include <boost/compute/kernel.hpp>

#include <cstddef>
#include <optional>
#include <string_view>

namespace bifold::backend {

/// The sub-groups that a device's extensions offer.
class Subgroups {
 public:
  explicit Subgroups(const boost::compute::device& device);

  /// See Capabilities.
  [[nodiscard]] std::size_t widths() const noexcept { return widths_; }

  /// The version of the language, and the macros, for a text that uses them.
  [[nodiscard]] std::string_view flags() const noexcept { return flags_; }

  /// The width that the driver chose for groups of that size. Nothing if it must obey the kernel's
  /// text.
  [[nodiscard]] std::optional<std::size_t> width_for(const boost::compute::kernel& kernel,
                                                     std::size_t group_size) const;

 private:
  enum class Extension { none, intel, amd, khronos };

  boost::compute::device device_;
  Extension extension_ = Extension::none;
  std::size_t widths_ = 0;
  std::string_view flags_ = "-cl-std=CL1.2";
};

}  // namespace bifold::backend
