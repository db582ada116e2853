#include <bifold/buffer.hpp>
#include <bifold/pinned_buffer.hpp>
#include <bifold/transfer.hpp>

#include "bindings/gl/objects.hpp"
#include "hal/memory/start_transfer.hpp"

namespace bifold::gl::detail {
namespace {

class HostRoute final : public Route {
 public:
  HostRoute(const Device& device, const Object& object)
      : object_{object}, host_{device, object.bytes()} {}

  Span<std::byte> acquire(Queue& queue, Intent intent) override {
    Buffer<std::byte> bytes{queue, host_.size()};
    if (intent != Intent::overwrite) {
      read_object(object_, host_);
      upload(queue, host_, bytes);
    }
    return bytes.span();
  }

  void release(Queue& queue, const Span<std::byte>& bytes, Intent intent) override {
    if (intent == Intent::read) return;
    // As on the other routes, a fault stays on the queue: a destructor here could not throw it.
    bifold::detail::start_download(queue, bifold::detail::SpanAccess::region(bytes), host_);
    bifold::detail::mark(queue).wait();
    write_object(host_, object_);
  }

 private:
  Object object_;
  PinnedBuffer<std::byte> host_;
};

}  // namespace

std::unique_ptr<Route> route_through_host(const Device& device, const Object& object) {
  return std::make_unique<HostRoute>(device, object);
}

}  // namespace bifold::gl::detail
