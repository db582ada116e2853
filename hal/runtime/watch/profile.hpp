#pragma once

// BIFOLD_PROFILE. Each command of a call gets an event before it and one after. A call's time is
// the sum over its commands, and so leaves out what the host does between them, such as compiling.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hal/contract/driver.hpp"
#include "hal/runtime/watch/log_file.hpp"

namespace bifold::detail {

/// The process's profile. Any thread may use it.
class Profile {
 public:
  Profile(std::string_view variable, const std::string& path);

  /// To standard error, with all the work that is done. It does not wait for the rest: at exit, a
  /// driver may no longer be able to run it.
  void print_summary() noexcept;

 private:
  friend class QueueProfile;
  using Microseconds = std::chrono::duration<double, std::micro>;
  using Event = backend::Handle<backend::NativeEvent>;

  /// What a queue has done, in order: calls begin and end, with commands and calls between.
  struct Entry {
    enum class Kind { begin, command, end };

    Kind kind;
    std::string name = {};
    Event start = {};
    Event stop = {};
  };

  /// Dates a device's events. It follows the latest one, since CUDA gives intervals as floats.
  struct Clock {
    Event event;
    Microseconds time{};
  };

  struct OpenCall {
    std::string name;
    std::optional<Microseconds> start = {};
    Microseconds stop{};
    Microseconds busy{};
  };

  /// A queue's row in the viewer. It outlives the queue until its work is done.
  struct Track {
    std::size_t device = 0;
    std::size_t row = 0;
    std::shared_ptr<Clock> clock;
    std::deque<Entry> pending = {};
    std::vector<OpenCall> calls = {};
    bool has_ended = false;
  };

  struct Total {
    std::uint64_t calls = 0;
    Microseconds sum{};
    Microseconds least = Microseconds::max();
    Microseconds most{};
  };

  // These need the mutex.
  void collect_all();
  void collect(Track& track);
  void add_command(Track& track, const Entry& command);
  void end_call(Track& track);
  void add_slice(const Track& track, std::string_view name, std::string_view category,
                 Microseconds start, Microseconds stop, std::string_view more = {});
  void name_track(const Track& track, std::string_view kind, std::string_view name);
  [[nodiscard]] std::string summary() const;

  std::mutex mutex_;
  LogFile file_;
  std::string unwritten_;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  std::list<Track> tracks_;
  std::map<std::weak_ptr<DeviceState>, std::shared_ptr<Clock>, std::owner_less<>> clocks_;
  std::map<std::size_t, std::size_t> named_rows_;  // by device
  std::map<std::string, Total, std::less<>> totals_;
  std::uint64_t untimed_calls_ = 0;
};

/// One queue's part of the profile. All but the destructor may throw FileError.
class QueueProfile {
 public:
  QueueProfile(std::shared_ptr<Profile> profile, const Device& device, bool can_time);
  QueueProfile(const QueueProfile&) = delete;
  QueueProfile& operator=(const QueueProfile&) = delete;
  ~QueueProfile();

  void begin_call(std::string_view name);
  void end_call();

  /// Times what `enqueue` puts on the stream. `kernel` is empty for anything but a launch. Waits if
  /// thousands of commands are pending, so that memory stays bounded.
  void time_command(backend::Stream& stream, std::string_view kernel,
                    const std::function<void()>& enqueue);

  /// Writes out all the work that is done.
  void collect();

 private:
  void add(Profile::Entry entry);

  std::shared_ptr<Profile> profile_;
  Device device_;
  bool can_time_;
  Profile::Track* track_ = nullptr;  // made at the first call
};

}  // namespace bifold::detail
