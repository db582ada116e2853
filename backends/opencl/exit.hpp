#pragma once

#include "hal/contract/driver.hpp"

namespace bifold::backend {

/// If the stream is still alive when this thread ends or calls `exit`, finishes it then, before any
/// static object is destroyed. Does nothing in a plug-in, which that would keep from unloading.
void finish_before_exit(const Handle<Stream>& stream);

}  // namespace bifold::backend
