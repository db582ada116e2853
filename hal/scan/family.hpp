#pragma once

// Scans, selections and sorts each have three families of kernels, in folders of these names.

#include <bifold/detail/argument.hpp>
#include <bifold/queue.hpp>

namespace bifold::detail {

enum class Family {
  nvidia,    ///< Groups wait for each other, and use sub-groups of 32 and inline PTX.
  portable,  ///< For any device: no group waits for another.
  cpu,       ///< Groups of one work-item, which takes a long run of elements.
};

/// The best that the device can run, unless `BIFOLD_PRIMITIVES` asks for another. That variable is
/// read once. Throws InvalidArgument if it names none, and Unsupported if the device cannot run it.
Family family_for(const Queue& queue);

/// Whether that variable asks for the vendor's library, which cannot take a counted length.
bool prefers_vendor(const LengthArgument& length);

}  // namespace bifold::detail
