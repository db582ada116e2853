#include <bifold/search.hpp>

#include <algorithm>
#include <cstdint>

#include "algorithms/search/program.hpp"
#include "algorithms/search/tuning.hpp"
#include "hal/launch/run.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {

void search(Queue& queue, bool upper, const Type& key, const List& sorted, const List& values,
            const Type& index, const List& output, const SearchOptions& options) {
  const Checks check{upper ? "upper_bound" : "lower_bound", queue};
  check.supported(key);
  Spans spans{check};
  const LengthArgument size = spans.also_reads("the sorted span", sorted);
  spans.reads("the value span", values);
  spans.overwrites("the output", output);
  check.can_hold("the output", index, size.capacity);

  spans.run(queue, [&] {
    if (output.elements.count == 0) return;
    const DeviceInfo& device = queue.device().info();
    const std::size_t n = output.elements.count;
    const bool uses_pivots = device.kind != DeviceKind::cpu && n >= search_tuning::pivots_from;
    const std::size_t bytes =
        uses_pivots ? std::min(search_tuning::pivot_bytes, device.local_memory_bytes / 2) : 0;
    const SearchVariant variant{.key = key, .index_bytes = index.size, .pivots = bytes / key.size};
    const KernelState& kernel = internal_program(queue, variant).kernel("search");
    const std::size_t groups = search_tuning::groups_per_compute_unit * device.compute_units;
    run(queue, kernel,
        bytes != 0 ? groups_of_up_to(search_tuning::group_size, kernel, groups) : Range{n},
        sorted.elements, values.elements, output.elements, size, spans.length(),
        std::uint32_t{upper}, std::uint32_t{options.order == Order::descending});
  });
}

}  // namespace bifold::detail
