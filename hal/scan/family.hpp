#pragma once

// Scans, selections and sorts each have three families of kernels, in folders of these names.

#include <bifold/detail/argument.hpp>
#include <bifold/queue.hpp>

#include <cstddef>

namespace bifold::detail {

enum class Family {
  nvidia,    ///< Groups wait for each other, and use sub-groups of 32 and inline PTX.
  portable,  ///< For any GPU: no group relies on another's progress.
  cpu,       ///< Groups of one work-item, which takes a long run of elements.
};

/// The best that the device can run, unless `BIFOLD_PRIMITIVES` asks for another. That variable is
/// read once. Throws InvalidArgument if it names none, and Unsupported if the device cannot run it.
Family family_for(const Queue& queue);

struct Subgroups {
  std::size_t width = 0;
  bool from_driver = false;  ///< Otherwise they are emulated in local memory.

  bool operator==(const Subgroups&) const = default;
};

/// Those that the portable family runs on: the driver's, unless there are none or
/// `BIFOLD_PRIMITIVES` is `portable`. `BIFOLD_SUBGROUP_WIDTH` may name a width. Throws as above.
Subgroups subgroups_for(const Queue& queue);

/// Whether `BIFOLD_PRIMITIVES` asks for the vendor's library, which cannot take a counted length.
bool prefers_vendor(const LengthArgument& length);

}  // namespace bifold::detail
