#pragma once

// The debugging switches of docs/debugging.md. The environment is read once, at the first need.

#include <atomic>
#include <memory>

namespace bifold::detail {

class Profile;
class Trace;

/// `BIFOLD_CHECK`.
enum class CheckMode {
  off,
  guarded,  ///< A user's kernel gets copies of its writable spans, between guards.
  exact,    ///< It gets copies of all its spans, with nothing around them.
};

/// Throws InvalidArgument if the variable has a bad value.
CheckMode check_mode();

/// What follows the process's calls. Each is null unless its switch is on.
struct Watchers {
  std::shared_ptr<Trace> trace;
  std::shared_ptr<Profile> profile;
};

/// The first call opens the files, and sets `is_watching`. Make it once a device is open: the
/// profile must end before the driver does. Throws FileError, or what `check_mode` throws.
Watchers start_watching();

/// Whether any switch is on, or a profiler is attached. This is all that a call asks if not.
extern std::atomic<bool> is_watching;

}  // namespace bifold::detail
