#pragma once

// No driver survives `fork`: the child has its objects, but not the threads that serve them. So a
// child's calls are refused, and it leaves those objects alone when it drops them.

#include <memory>
#include <utility>

namespace bifold::detail {

/// Call once a driver is loaded.
void watch_for_forks();

/// Whether this process was forked after that.
bool is_forked_child() noexcept;

/// Throws DeviceError in such a child.
void check_not_forked();

/// As `std::make_shared`, for an object whose destructor calls the driver.
template <class T, class... Args>
std::shared_ptr<T> make_driver_object(Args&&... args) {
  const auto destroy = [](const T* object) {
    if (!is_forked_child()) delete object;
  };
  return {new T{std::forward<Args>(args)...}, destroy};
}

}  // namespace bifold::detail
