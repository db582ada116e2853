#pragma once

#include <bifold/detail/host_memory.hpp>

namespace bifold::detail {

/// Ordinary memory, aligned as `allocate_pinned`'s is. Throws OutOfMemory.
std::shared_ptr<std::byte> allocate_pageable(std::size_t bytes);

}  // namespace bifold::detail
