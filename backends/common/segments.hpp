#pragma once

#include <bifold/detail/argument.hpp>

#include <cstddef>

namespace bifold::backend {

inline constexpr std::size_t warp_size = 32;

/// The fault that segments.kernel raises.
inline detail::FaultArgument bad_offsets(const detail::LengthArgument& length) noexcept {
  return {"a segment ends before its start, or past the last element", length.call};
}

}  // namespace bifold::backend
