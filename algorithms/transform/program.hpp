#pragma once

#include <cstddef>

#include "hal/compiler/program_spec.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

struct TransformVariant {
  std::size_t items = 1;  ///< Elements for each work-item.

  bool operator==(const TransformVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return {kernel_file("algorithms/transform/transform.kernel"),
            {.defines = {{"ITEMS", cat(items)}}}};
  }
};

}  // namespace bifold::detail
