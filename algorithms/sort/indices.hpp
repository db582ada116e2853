#pragma once

#include <string_view>

#include "algorithms/sort/dispatch.hpp"

namespace bifold::detail {

/// Writes the keys' order to the values, of type `index`, and leaves the keys in no order.
void sort_indices(std::string_view name, Queue& queue, const Type& index, const SortCall& call);

}  // namespace bifold::detail
