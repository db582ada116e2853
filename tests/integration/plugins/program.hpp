#pragma once

#include <cstddef>

/// The loading program's own use of the vendor's library.
bool own_work_is_right();

/// Device memory that this process holds, as far as its driver tells.
std::ptrdiff_t device_bytes_in_use();
