#pragma once

#include <bifold/detail/argument.hpp>

#include <span>

namespace bifold::detail {

/// `launch`, for a user's kernel while `is_watching`: it is recorded, and under BIFOLD_CHECK
/// guarded.
void launch_watched(Queue& queue, const KernelState& kernel, const Range& range,
                    std::span<const Argument> arguments);

}  // namespace bifold::detail
