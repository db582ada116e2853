#pragma once

#include <cstddef>

#include "algorithms/sort/dispatch.hpp"
#include "compile.hpp"

namespace bifold::detail {

/// An ascending sort by all bits, with no memory behind it. It has no values if their size is 0.
template <class Key>
SortCall sort_call(std::size_t count, std::size_t value_size) {
  SortCall call{type_of<Key>, span_of<Key>(count), {}, {count}, false, 0, 8 * sizeof(Key)};
  if (value_size != 0) call.values = Region{nullptr, 0, count, value_size};
  return call;
}

}  // namespace bifold::detail
