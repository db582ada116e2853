#pragma once

#include <bifold/sort.hpp>

#include <optional>

#include "hal/checks.hpp"

namespace bifold::detail {

struct BitRange {
  unsigned begin = 0;
  unsigned end = 0;
};

/// What a sort asks of its arguments, wherever they are.
BitRange check_sort(const Checks& check, const Type& key, const Named& keys,
                    const std::optional<Named>& values, const SortOptions& options);

}  // namespace bifold::detail
