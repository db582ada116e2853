#include <bifold/search.hpp>

#include <cstdint>

#include "algorithm_kernels.hpp"
#include "hal/builtin.hpp"
#include "hal/spans.hpp"

namespace bifold::detail {
namespace {

Recipe search_recipe(const RecipeKey& key) {
  const Type type{.kind = static_cast<Kind>(key[0]), .size = static_cast<std::uint32_t>(key[1])};
  return {algorithm_kernels::search,
          {.defines = {{"Key", type_name(type)}, {"Place", word_name(key[2])}}},
          {"search"}};
}

}  // namespace

void search(Queue& queue, bool upper, const Type& key, const List& sorted, const List& values,
            const Type& index, const List& output, const SearchOptions& options) {
  const Checks check{upper ? "upper_bound" : "lower_bound", queue};
  check.supported(key);
  Spans spans{check};
  const LengthArgument size = spans.also_reads("the sorted span", sorted);
  spans.reads("the value span", values);
  spans.overwrites("the output", output);
  check.can_hold("the output", index, size.capacity);
  if (output.elements.count == 0) return;

  check.naming_the_call([&] {
    const RecipeKey variant{static_cast<std::size_t>(key.kind), key.size, index.size};
    run(queue, builtin(queue, search_recipe, variant).front(), output.elements.count,
        sorted.elements, values.elements, output.elements, size, spans.length(),
        std::uint32_t{upper}, std::uint32_t{options.order == Order::descending});
  });
}

}  // namespace bifold::detail
