#include "algorithms/select/output.hpp"

#include <algorithm>
#include <limits>

#include "hal/support/text.hpp"

namespace bifold::detail {

SelectOutput SelectOutput::of(const SelectCall& call) {
  const bool moves = call.output.count != 0;
  const std::size_t word = moves ? std::min(word_size(call.input), word_size(call.output)) : 1;
  const bool wide = call.length.capacity > std::numeric_limits<std::uint32_t>::max();
  return {.word_bytes = word,
          .value_words = moves ? call.input.element_size / word : 0,
          .index_bytes = call.indices.count == 0 ? 0 : call.indices.element_size,
          .partitions = call.partitions,
          .count_bytes = wide ? 8U : 4U};
}

void SelectOutput::define_in(ProgramSpec& spec) const {
  spec.define({{"Word", word_name(word_bytes)},
               {"VALUE_WORDS", cat(value_words)},
               {"HAS_INDICES", index_bytes == 0 ? "0" : "1"},
               {"Index", word_name(std::max<std::size_t>(index_bytes, 4))},
               {"PARTITIONS", partitions ? "1" : "0"},
               {"Count", word_name(count_bytes)}});
}

}  // namespace bifold::detail
