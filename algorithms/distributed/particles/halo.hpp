#pragma once

#include <cstddef>

#include "algorithms/distributed/particles/sends.hpp"

namespace bifold::detail {

struct HaloPlan {
  Sends sends;  ///< Whoever reorders the particles may renumber them here.
  std::size_t own = 0;
};

}  // namespace bifold::detail
