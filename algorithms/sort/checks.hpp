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

/// Checks a sort's arguments, on the host or on a device, and returns its bit range.
BitRange check_sort(const Checks& check, const Type& key, const Named& keys,
                    const std::optional<Named>& values, const SortOptions& options);

/// Checks a device sort's arguments, adds them to `spans`, and returns the untyped call.
SortCall checked_sort(const Checks& check, Spans& spans, const Type& key, const List& keys,
                      const std::optional<List>& values, const SortOptions& options);

}  // namespace bifold::detail
