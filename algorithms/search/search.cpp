#include <bifold/search.hpp>

#include <algorithm>
#include <cstdint>

#include "hal/launch/builtin.hpp"
#include "hal/runtime/spans.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

// Tuned on an H100.
constexpr std::size_t pivot_bytes = 32768;
constexpr std::size_t pivot_threads = 1024;
constexpr std::size_t pivot_groups_per_unit = 2;
constexpr std::size_t pivots_from = std::size_t{1} << 21U;  // values

ProgramSpec search_recipe(const RecipeKey& key) {
  const Type type{.kind = static_cast<Kind>(key[0]), .size = static_cast<std::uint32_t>(key[1])};
  return {kernel_file("algorithms/search/search.kernel"),
          {.defines = {{"Key", type_name(type)},
                       {"Place", word_name(key[2])},
                       {"PIVOTS", cat(key[3])}}},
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
    const DeviceInfo& device = queue.device().info();
    const std::size_t n = output.elements.count;
    const bool shares = device.kind != DeviceKind::cpu && n >= pivots_from;
    const std::size_t bytes = shares ? std::min(pivot_bytes, device.local_memory_bytes / 2) : 0;
    const RecipeKey variant{static_cast<std::size_t>(key.kind), key.size, index.size,
                            bytes / key.size};
    const KernelState& kernel = builtin(queue, search_recipe, variant).front();
    const std::size_t groups = pivot_groups_per_unit * device.compute_units;
    run(queue, kernel, bytes != 0 ? groups_of_up_to(pivot_threads, kernel, groups) : Range{n},
        sorted.elements, values.elements, output.elements, size, spans.length(),
        std::uint32_t{upper}, std::uint32_t{options.order == Order::descending});
  });
}

}  // namespace bifold::detail
