#pragma once

#include "hal/contract.hpp"

// The integer primitives of CUB or Boost.Compute. Each returns false, having done nothing, where
// it would not keep Bifold's promises.
namespace bifold::backend::vendor {

/// The only values that they are given: 4 bytes each, and aligned to that.
inline bool is_made_of_words(const detail::Region& values) noexcept {
  return values.element_size == 4 && values.offset % 4 == 0;
}

// These two are given built-in operators on integers of 32 or 64 bits.
bool scan(Queue& queue, const detail::Fold& fold, bool inclusive, const detail::Region& input,
          const detail::Region& output);
bool reduce(Queue& queue, const detail::Fold& fold, const detail::Region& input,
            const detail::Region& result);

bool sort(Queue& queue, const SortCall& call);

}  // namespace bifold::backend::vendor
