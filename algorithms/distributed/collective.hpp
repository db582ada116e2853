#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/device.hpp>
#include <bifold/pinned_buffer.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "algorithms/distributed/network.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// The ranks of a communicator, and how they fail together.
///
/// A call does all that can throw through `attempt`. A rank that has failed skips its further
/// attempts but keeps sending, whatever is in its buffers, up to the next `agree`. So the sizes of
/// messages may depend only on what was known at the last `agree`, and on the messages since.
class BIFOLD_API Collective : public std::enable_shared_from_this<Collective> {
 public:
  Collective(std::unique_ptr<Network> network, std::size_t rank, std::size_t size)
      : network_{std::move(network)}, rank_{rank}, size_{size} {}

  [[nodiscard]] Network& network() const noexcept { return *network_; }
  [[nodiscard]] std::size_t rank() const noexcept { return rank_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  void attempt(const std::function<void()>& work) noexcept;

  /// Throws on all ranks if an attempt has failed on any, or if their `call` or `terms` differ.
  /// It must be a call's first use of the network, and its last.
  void agree(std::string_view call, std::string_view terms = {});

  /// Runs the user's work, which may itself make calls, and then agrees.
  void together(const std::function<void()>& work);

  /// At least that much pinned memory for that device, which is kept for the next call.
  std::span<std::byte> staging(const Device& device, std::size_t bytes);

  /// The same on all ranks, and different each time.
  std::size_t next_serial() noexcept { return ++serial_; }

 private:
  void vote(std::string_view call, std::string_view terms, bool leaving);

  std::unique_ptr<Network> network_;
  std::size_t rank_;
  std::size_t size_;
  std::size_t serial_ = 0;
  std::exception_ptr failure_;
  std::exception_ptr last_shared_;

  // Once a rank has left a `together` with an error, the others must not wait for it again until
  // they have left that one too.
  std::size_t depth_ = 0;
  std::optional<std::size_t> abandoned_depth_;

  std::optional<Device> staging_device_;
  PinnedBuffer<std::byte> staging_;
};

/// Attempts work whose errors are to be reported under the call's name.
template <class Work>
void attempt_as(const Checks& check, Collective& collective, const Work& work) noexcept {
  collective.attempt([&] { check.naming_the_call(work); });
}

/// The device for a rank that is the `node_rank`-th on its machine.
BIFOLD_API Device device_for(std::size_t node_rank);

}  // namespace bifold::detail
