#pragma once

// PoCL runs a work-item twice in narrow groups, which are those one work-item wide along x.
//
// Where the code after a barrier may reach either of two others, PoCL runs the first work-item
// alone to learn which. Its loop over the rest then starts at x = 1, and is tested only at its end.
// A kernel's exits count as barriers, and PoCL 7 adds its own to loops that all work-items run.
//
// So a narrow group of several work-items runs in a second build, with x and a longer axis swapped.
// A group of one must meet no barrier: a guard at the kernel's start keeps PoCL from adding any,
// and a text that has some gets a second build without them. glue.kernel has the macros.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "backends/opencl/quirks.hpp"
#include "hal/contract/driver.hpp"

namespace bifold::backend {

/// Names a second build by the axis that it swaps with x. The one for groups of one has 0.
using NarrowAxis = std::optional<std::size_t>;

/// Whether an assembled text may use a barrier. If in doubt, it does.
bool may_have_barriers(std::string_view text);

/// Nothing if the program's first build can run such a group.
NarrowAxis narrow_axis(const Quirks& quirks, bool has_barriers, const Range::Extent& group);

/// What the compiler is told for the first build, or for a second.
std::string narrow_flags(const Quirks& quirks, bool has_barriers, NarrowAxis axis);

}  // namespace bifold::backend
