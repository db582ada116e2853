#include "backends/opencl/exit.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>

#include <bit>
#include <memory>
#include <vector>

#include "backends/opencl/objects.hpp"

namespace bifold::backend {
namespace {

thread_local bool thread_has_ended = false;

// An atexit handler would come too late: the driver goes on making statics, which are destroyed
// before it runs. A thread's own objects are destroyed before all of them.
class AtThreadEnd {
 public:
  AtThreadEnd() = default;
  AtThreadEnd(const AtThreadEnd&) = delete;
  AtThreadEnd& operator=(const AtThreadEnd&) = delete;
  ~AtThreadEnd() {
    thread_has_ended = true;
    if (detail::is_forked_child()) return;
    for (const std::weak_ptr<Stream>& each : streams_) {
      if (const Handle<Stream> stream = each.lock()) clFinish(stream->queue.get());
    }
  }

  void add(const Handle<Stream>& stream) {
    std::erase_if(streams_, [](const std::weak_ptr<Stream>& each) { return each.expired(); });
    streams_.push_back(stream);
  }

 private:
  std::vector<std::weak_ptr<Stream>> streams_;
};

bool is_inside_a_plug_in() {
#ifdef BIFOLD_SHARED
  return false;
#else
  Dl_info ours{};
  Dl_info program{};
  return dladdr(std::bit_cast<const char*>(&is_inside_a_plug_in), &ours) != 0 &&
         dladdr(std::bit_cast<const char*>(getauxval(AT_PHDR)), &program) != 0 &&
         ours.dli_fbase != program.dli_fbase;
#endif
}

}  // namespace

void finish_before_exit(const Handle<Stream>& stream) {
  static const bool plug_in = is_inside_a_plug_in();
  if (plug_in || thread_has_ended) return;
  static thread_local AtThreadEnd guard;
  guard.add(stream);
}

}  // namespace bifold::backend
