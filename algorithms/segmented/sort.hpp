#pragma once

#include "algorithms/segmented/dispatch.hpp"
#include "algorithms/sort/sort.hpp"

namespace bifold::detail {

RecipeKey warp_sort_key(const SortCall& call, const Segments& segments);
ProgramSpec warp_sort_recipe(const RecipeKey& key);
void sort_segments_by_length(Queue& queue, const SortCall& call, const Segments& segments);

// For segments on any device: two sorts of everything.

ProgramSpec relabel_recipe(const RecipeKey& key);
void sort_segments_as_one(Queue& queue, const SortCall& call, const Segments& segments);

}  // namespace bifold::detail
