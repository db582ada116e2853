#pragma once

#include <bifold/detail/export.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace bifold {

/// The root of everything that Bifold throws.
class BIFOLD_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call was refused, and changed nothing.
class BIFOLD_API InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// There is no device, or none that matches the choice.
class BIFOLD_API NoDevice : public Error {
 public:
  using Error::Error;
};

/// A program did not compile. The message holds the compiler's log.
class BIFOLD_API BuildError : public Error {
 public:
  using Error::Error;
};

/// Device memory ran out. The call's inputs are intact and the queue stays usable.
class BIFOLD_API OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The call is valid, but needs something that this device lacks.
class BIFOLD_API Unsupported : public Error {
 public:
  using Error::Error;
};

/// The device or its driver reported a failure.
class BIFOLD_API DeviceError : public Error {
 public:
  using Error::Error;
};

/// A kernel called `raise_fault`. That launch's outputs are unspecified; the queue stays usable.
class BIFOLD_API KernelFault : public DeviceError {
 public:
  KernelFault(const std::string& message, std::uint64_t index)
      : DeviceError{message}, index_{index} {}

  /// The lowest index that the launch raised. Indices saturate at 2^40 - 1.
  [[nodiscard]] std::uint64_t index() const noexcept { return index_; }

 private:
  std::uint64_t index_;
};

}  // namespace bifold
