#pragma once

#include "hal/contract.hpp"

// The integer primitives of CUB or Boost.Compute. Each returns false, having done nothing, where
// it would not keep Bifold's promises.
namespace bifold::backend::vendor {

bool scan(Queue& queue, const detail::ScanCall& call);
bool reduce(Queue& queue, const detail::Fold& fold, const detail::Region& input,
            const detail::Region& result);
bool sort(Queue& queue, const SortCall& call);

}  // namespace bifold::backend::vendor
