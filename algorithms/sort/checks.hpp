#pragma once

#include <bifold/sort.hpp>

#include <optional>

#include "algorithms/sort/dispatch.hpp"
#include "hal/runtime/checks.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {

struct BitRange {
  unsigned begin = 0;
  unsigned end = 0;
};

/// What a sort asks of its arguments, wherever they are.
BitRange check_sort(const Checks& check, const Type& key, const Named& keys,
                    const std::optional<Named>& values, const SortOptions& options);

/// The same on the device, where it adds them to the call's spans.
SortCall checked_sort(const Checks& check, Spans& spans, const Type& key, const List& keys,
                      const std::optional<List>& values, const SortOptions& options);

}  // namespace bifold::detail
