#pragma once

// The selection for any GPU: write a bit for each element and a count for each tile, scan the
// counts, and move the elements.

#include "algorithms/select/output.hpp"
#include "hal/scan/portable/group.hpp"

namespace bifold::detail {

struct VoteVariant {
  PortableGroup group;

  bool operator==(const VoteVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

struct CompactVariant {
  PortableGroup group;
  SelectOutput output;

  bool operator==(const CompactVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

void select_portably(Queue& queue, const SelectCall& call);

}  // namespace bifold::detail
