#pragma once

#include <bifold/fluid_bodies.hpp>
#include <bifold/queue.hpp>

#include <span>
#include <string_view>

namespace bifold::detail {

/// Throws InvalidArgument if another body reaches over half a spacing into a closed one that
/// floats. Contacts know no inside, so they would hold the two hooked together. The bodies must be
/// valid.
void check_floating_bodies_clear(std::string_view call, Queue& queue,
                                 std::span<const FluidBody> bodies, float spacing);

}  // namespace bifold::detail
