#pragma once

#include <bifold/detail/fold.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/error.hpp>
#include <bifold/queue.hpp>

#include <cstddef>
#include <optional>
#include <string_view>

#include "hal/support/text.hpp"

namespace bifold::detail {

/// A region, and what an error calls it.
struct Named {
  std::string_view name;
  Region region;
  const std::byte* host =
      nullptr;  ///< Where it starts, if it is on the host and has no allocation.
};

/// The argument checks of one public call. Both backends refuse through these, in the same words.
class Checks {
 public:
  Checks(std::string_view call, const Queue& queue);

  /// For a call on the host.
  explicit Checks(std::string_view call) : call_{call} {}

  /// Never inlined, so that a check that passes is a few instructions.
  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) const {
    throw InvalidArgument{cat(call_, ": ", parts...)};
  }

  /// Also refuses a span whose buffer is mapped.
  void on_device(const Named& span) const {
    if (span.region.count != 0) on_device(span.name, *span.region.allocation);
  }
  void on_device(std::string_view name, const Allocation& allocation) const;
  void on_device(std::string_view name, const DeviceState& owner) const;
  void same_count(const Named& span, std::string_view other, std::size_t count) const;
  void single(const Named& span) const;
  void disjoint(const Named& first, const Named& second) const;
  void disjoint_or_same(const Named& first, const Named& second) const;
  [[nodiscard]] std::size_t bytes_in(std::size_t count, std::size_t element_size) const;
  void supported(const Type& type) const;
  void supported(const Fold& fold) const;

  /// Refuses an integer type that cannot count up to `largest`.
  void can_hold(std::string_view name, const Type& type, std::size_t largest) const;

  /// For the algorithms that number their elements in 32 bits.
  void fits_32_bits(const Named& span) const;

  /// What a scan asks of its spans, wherever they are.
  void scan_spans(const Named& input, const Named& output, const std::optional<Named>& total) const;

  /// Runs the call's work, so that what goes wrong within it is reported under the call's name.
  template <class Work>
  auto naming_the_call(const Work& work) const {
    try {
      return work();
    } catch (const OutOfMemory& error) {
      throw OutOfMemory{under_the_call(error)};
    } catch (const BuildError& error) {
      throw BuildError{under_the_call(error)};
    } catch (const InvalidArgument& error) {
      throw InvalidArgument{under_the_call(error)};
    }
  }

  [[nodiscard]] std::string_view call() const noexcept { return call_; }

 private:
  [[nodiscard]] std::string under_the_call(const Error& error) const;

  std::string_view call_;
  const DeviceState* device_ = nullptr;
};

}  // namespace bifold::detail
