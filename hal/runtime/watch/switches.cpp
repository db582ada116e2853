#include "hal/runtime/watch/switches.hpp"

#include <bifold/error.hpp>

#include <string>

#include "hal/contract/driver.hpp"
#include "hal/runtime/watch/profile.hpp"
#include "hal/runtime/watch/trace.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

CheckMode read_check_mode() {
  const std::string value = environment("BIFOLD_CHECK");
  if (value.empty() || value == "0") return CheckMode::off;
  if (value == "1") return CheckMode::guarded;
  if (value == "exact") return CheckMode::exact;
  throw InvalidArgument{cat("BIFOLD_CHECK is \"", value, "\", but must be 0, 1 or exact")};
}

// Null if the variable is empty or 0.
template <class Watcher>
std::shared_ptr<Watcher> open_watcher(const char* variable) {
  const std::string path = environment(variable);
  if (path.empty() || path == "0") return nullptr;
  if (path == "1") throw InvalidArgument{cat(variable, " is \"1\", but must name a file to write")};
  return std::make_shared<Watcher>(variable, path);
}

std::atomic<bool> session_has_ended = false;

struct Session {
  Session() {
    const bool checks = check_mode() != CheckMode::off;
    watchers = {open_watcher<Trace>("BIFOLD_TRACE"), open_watcher<Profile>("BIFOLD_PROFILE")};
    is_watching = checks || watchers.trace || watchers.profile || backend::has_profiler();
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    session_has_ended = true;
    if (watchers.profile) watchers.profile->print_summary();
  }

  Watchers watchers;
};

}  // namespace

std::atomic<bool> is_watching = false;

CheckMode check_mode() {
  static const CheckMode mode = read_check_mode();
  return mode;
}

Watchers start_watching() {
  if (session_has_ended) return {};
  static const Session session;
  return session.watchers;
}

}  // namespace bifold::detail
