#pragma once

#include <boost/compute/event.hpp>

#include <cstddef>
#include <list>
#include <mutex>
#include <span>
#include <vector>

namespace bifold::backend {

/// Copies of the host's data, each kept until the device has read it. Any thread may use it.
class StagedUploads {
 public:
  StagedUploads() = default;
  StagedUploads(const StagedUploads&) = delete;
  StagedUploads& operator=(const StagedUploads&) = delete;

  /// Waits for those that are left.
  ~StagedUploads();

  /// Gives the write's event. That is null, and nothing is done, if `from` is large and too much is
  /// waiting already.
  boost::compute::event try_write(cl_command_queue queue, std::span<const std::byte> from,
                                  cl_mem to, std::size_t offset);

  void drop_finished() noexcept;
  void take_over(StagedUploads& other) noexcept;

 private:
  struct Upload {
    std::vector<std::byte> bytes;
    boost::compute::event done;
  };

  std::mutex mutex_;
  std::list<Upload> uploads_;
  std::size_t bytes_ = 0;
};

}  // namespace bifold::backend
