#pragma once

#include <bifold/error.hpp>

namespace bifold::detail {

/// The process's one T, made at first use. It is destroyed rather than leaked, so that an unloaded
/// plug-in leaves nothing behind; after that, this throws NoDevice.
template <class T>
T& until_exit() {
  static bool gone = false;
  if (gone) {
    throw NoDevice{
        "devices cannot be looked up while the process exits; keep a Device in the static object "
        "that needs one"};
  }
  static struct Once {
    T object;
    ~Once() { gone = true; }
  } once{};
  return once.object;
}

}  // namespace bifold::detail
