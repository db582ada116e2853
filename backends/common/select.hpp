#pragma once

// Bifold's own selections.

#include "hal/builtin.hpp"
#include "hal/contract.hpp"

namespace bifold::backend {

/// The numbers that selected.kernel needs.
detail::RecipeKey select_key(const SelectCall& call);

// For any device: take the votes, scan their counts, then move the elements.

detail::Recipe vote_recipe(const detail::RecipeKey& key);
detail::Recipe compact_recipe(const detail::RecipeKey& key);
void select_portably(Queue& queue, const SelectCall& call);

// For NVIDIA GPUs: one launch, after a reduction if it partitions.

detail::Recipe one_pass_select_recipe(const detail::RecipeKey& key);
void select_in_one_pass(Queue& queue, const SelectCall& call);

}  // namespace bifold::backend
