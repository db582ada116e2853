#pragma once

// The untyped selection behind select, partition and the calls on runs of keys.

#include <cstddef>

#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

// NOLINTBEGIN(cppcoreguidelines-avoid-const-or-ref-data-members): it lasts for one call

struct SelectCall {
  const Formula& condition;
  LengthArgument length;
  Region count;          ///< Of the elements that pass, whether or not there is room.
  std::size_t room = 0;  ///< In the outputs. If more pass, that raises a fault.
  Region input = {};     ///< Its elements that pass go to `output`.
  Region output = {};
  Region indices = {};
  bool closes_indices = false;  ///< The length follows the indices, and the room for it is extra.
  bool partitions = false;      ///< The elements that fail follow the others.
};

// NOLINTEND(cppcoreguidelines-avoid-const-or-ref-data-members)

void dispatch_select(Queue& queue, const SelectCall& call);

}  // namespace bifold::detail
