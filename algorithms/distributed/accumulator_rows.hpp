#pragma once

#include <cstddef>

#include "algorithms/exact/programs.hpp"

namespace bifold::detail {

struct AccumulatorRowsVariant {
  std::size_t term_bytes = 0;

  bool operator==(const AccumulatorRowsVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const {
    return spec_for_terms("algorithms/distributed/accumulator_rows.kernel", term_bytes);
  }
};

}  // namespace bifold::detail
