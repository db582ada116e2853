#include "backends/opencl/exit.hpp"

#include <unistd.h>

#include <memory>
#include <mutex>
#include <vector>

#include "backends/opencl/objects.hpp"

namespace bifold::backend {
namespace {

class Watch {
 public:
  void add(const Handle<Stream>& stream) {
    const std::scoped_lock lock{mutex_};
    std::erase_if(streams_, [](const std::weak_ptr<Stream>& each) { return each.expired(); });
    streams_.push_back(stream);
  }

  void finish_all() noexcept {
    const std::scoped_lock lock{mutex_};
    for (const std::weak_ptr<Stream>& each : streams_) {
      if (const Handle<Stream> stream = each.lock()) clFinish(stream->queue.get());
    }
  }

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Stream>> streams_;
};

const std::shared_ptr<Watch>& watch() {
  static const auto once = std::make_shared<Watch>();
  return once;
}

// An atexit handler would come too late: the driver goes on making statics, which are destroyed
// before it runs. A thread's own objects are destroyed before all of them.
class AtThreadEnd {
 public:
  AtThreadEnd() = default;
  AtThreadEnd(const AtThreadEnd&) = delete;
  AtThreadEnd& operator=(const AtThreadEnd&) = delete;
  ~AtThreadEnd() {
    // A forked child has none of the driver's threads, and would wait for ever.
    if (getpid() == process_) watch_->finish_all();
  }

 private:
  std::shared_ptr<Watch> watch_ = watch();
  pid_t process_ = getpid();
};

// NOLINTNEXTLINE(cert-err58-cpp): it has to be made on the thread that loads the library
[[maybe_unused]] const bool armed = [] {
  thread_local const AtThreadEnd guard;
  return true;
}();

}  // namespace

void finish_before_exit(const Handle<Stream>& stream) { watch()->add(stream); }

}  // namespace bifold::backend
