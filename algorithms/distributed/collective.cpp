#include "algorithms/distributed/collective.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "algorithms/distributed/shared_error.hpp"
#include "hal/support/record.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

void Collective::attempt(const std::function<void()>& work) noexcept {
  if (failure_ || abandoned_depth_) return;
  try {
    work();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void Collective::agree(std::string_view call, std::string_view terms) { vote(call, terms, false); }

void Collective::vote(std::string_view call, std::string_view terms, bool leaving) {
  const std::exception_ptr failure = std::exchange(failure_, nullptr);
  if (abandoned_depth_) std::rethrow_exception(last_shared_);

  // The maximum of a complement gives a minimum, and 0 abstains.
  const std::uint64_t signature = fingerprint(cat(call, "\n", terms));
  constexpr std::uint64_t known_to_all = 1;
  const std::uint64_t failed = failure == last_shared_ ? known_to_all : ~rank_;
  std::array<std::uint64_t, 4> votes{failure ? failed : 0, leaving ? ~depth_ : 0, signature,
                                     ~signature};
  network_->maximize(votes);
  const auto [first_failed, outermost_left, highest, lowest] = votes;
  if (size_ == 1 && failure) std::rethrow_exception(failure);
  if (first_failed == 0 && highest == ~lowest) return;

  if (first_failed == 0) {
    last_shared_ = std::make_exception_ptr(InvalidArgument{
        cat(call, ": another rank is in a different call, or has other types or options")});
  } else if (first_failed != known_to_all) {
    last_shared_ = share_error(*network_, rank_, ~first_failed, failure);
  }
  if (outermost_left != 0 && ~outermost_left <= depth_) abandoned_depth_ = ~outermost_left;
  std::rethrow_exception(last_shared_);
}

void Collective::together(const std::function<void()>& work) {
  if (size_ == 1) return work();
  ++depth_;
  attempt(work);
  try {
    vote("mpi::Communicator::together", cat(depth_), true);
  } catch (...) {
    if (abandoned_depth_ == depth_) abandoned_depth_.reset();
    --depth_;
    throw;
  }
  --depth_;
}

std::span<std::byte> Collective::staging(const Device& device, std::size_t bytes) {
  if (staging_device_ != device || staging_.size() < bytes) {
    staging_ = {device, bytes};
    staging_device_ = device;
  }
  return staging_;
}

Device device_for(std::size_t node_rank) {
  const Device best = default_device();
  const std::string choice = environment("BIFOLD_DEVICE");
  if (!choice.empty() && choice.find_first_not_of("0123456789") == std::string::npos) return best;

  std::vector<Device> alike = devices();
  std::erase_if(alike, [&, &wanted = best.info()](const Device& device) {
    const DeviceInfo& info = device.info();
    return info.platform != wanted.platform || info.name != wanted.name;
  });
  return alike[node_rank % alike.size()];
}

}  // namespace bifold::detail
