#pragma once

#include <bifold/similarity.hpp>

#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {

/// Runs a public call's search, as `Spans::run` runs other work, and gives its matches.
template <class Search>
Matches recorded_search(const Checks& check, const Queue& queue, const Search& search) {
  Call call{check.call(), queue};
  Matches matches = check.naming_the_call(search);
  call.end({named("ids", matches.ids), named("scores", matches.scores),
            named("counts", matches.counts)});
  return matches;
}

}  // namespace bifold::detail
