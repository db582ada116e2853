#pragma once

#include <bifold/random.hpp>

#include <cstddef>

#include "hal/compiler/program_spec.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

struct RandomVariant {
  Distribution distribution = Distribution::bits;
  std::size_t element_words = 1;

  bool operator==(const RandomVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/random/random_fill.kernel"),
            {.defines = {{"DISTRIBUTION", cat(static_cast<int>(distribution))},
                         {"WORDS", cat(element_words)}}}};
  }
};

}  // namespace bifold::detail
