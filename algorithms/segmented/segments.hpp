#pragma once

#include <bifold/detail/argument.hpp>

namespace bifold::detail {

/// The fault that segments.kernel raises.
inline FaultArgument bad_offsets(const LengthArgument& length) noexcept {
  return {"a segment ends before its start, or past the last element", length.call};
}

}  // namespace bifold::detail
