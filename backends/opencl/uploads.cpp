#include "backends/opencl/uploads.hpp"

#include <utility>

#include "backends/opencl/objects.hpp"

namespace bifold::backend {
namespace {

constexpr std::size_t max_staged_bytes = std::size_t{16} << 20U;
constexpr std::size_t small_upload_bytes = std::size_t{64} << 10U;

}  // namespace

StagedUploads::~StagedUploads() {
  for (const Upload& upload : uploads_) clWaitForEvents(1, &upload.done.get());
}

boost::compute::event StagedUploads::try_write(cl_command_queue queue,
                                               std::span<const std::byte> from, cl_mem to,
                                               std::size_t offset) {
  drop_finished();
  const std::scoped_lock lock{mutex_};
  if (from.size() > small_upload_bytes && bytes_ + from.size() > max_staged_bytes) return {};
  Upload& staged = uploads_.emplace_back(Upload{{from.begin(), from.end()}, {}});
  const cl_int status = clEnqueueWriteBuffer(queue, to, CL_FALSE, offset, from.size(),
                                             staged.bytes.data(), 0, nullptr, &staged.done.get());
  if (status != CL_SUCCESS) uploads_.pop_back();
  check(status, "clEnqueueWriteBuffer");
  bytes_ += from.size();
  return staged.done;
}

void StagedUploads::drop_finished() noexcept {
  const std::scoped_lock lock{mutex_};
  while (!uploads_.empty() && execution_status(uploads_.front().done) <= CL_COMPLETE) {
    bytes_ -= uploads_.front().bytes.size();
    uploads_.pop_front();
  }
}

void StagedUploads::take_over(StagedUploads& other) noexcept {
  const std::scoped_lock lock{mutex_, other.mutex_};
  uploads_.splice(uploads_.end(), other.uploads_);
  bytes_ += std::exchange(other.bytes_, 0);
}

}  // namespace bifold::backend
