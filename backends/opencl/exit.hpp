#pragma once

#include "hal/contract.hpp"

namespace bifold::backend {

/// If the stream is still alive when the main thread ends or calls `exit`, finishes it before any
/// static object is destroyed.
void finish_before_exit(const Handle<Stream>& stream);

}  // namespace bifold::backend
