#pragma once

// Calls without memory behind them, for the tests of the scans and of what is built on them.

#include <cstddef>

#include "hal/scan/dispatch.hpp"
#include "tests/unit/nvrtc/compile.hpp"

namespace bifold::detail {

template <class T>
Formula plain_input() {
  return formula_of(element_of<T>, {span_of<T>(1)});
}

/// A condition that holds at the heads of runs of floats.
inline Formula head_condition() {
  return {
      {"key != before"},
      {{"key", Role::vector, element_of<float>}, {"before", Role::previous, element_of<float>}}};
}

/// An inclusive scan if it `writes`, and otherwise a reduction.
inline ScanCall scan_call(const Fold& fold, const Formula& input, std::size_t count, bool writes) {
  return {fold, input, {count}, true, {nullptr, 0, writes ? count : 0, fold.type.size}};
}

}  // namespace bifold::detail
