#pragma once

// What the host code of all the scans shares. They all combine in the order that
// combining_order.kernel defines.

#include <cstddef>
#include <cstdint>

#include "hal/fusion/fuse.hpp"
#include "hal/scan/dispatch.hpp"

namespace bifold::detail {

/// How a call's input reaches a kernel: as a plain span, or else as a formula's terms.
struct ScanInput {
  explicit ScanInput(const ScanCall& call) : fusion{&call.fold, &call.input, call.fold} {
    if (!is_plain(call.input, call.fold)) return;
    fusion.formula = nullptr;
    plain = call.input.terms.front().list.elements;
  }

  Fusion fusion;
  Region plain;
};

/// The bits of a kernel's `flags`, as combining_order.kernel defines them.
struct ScanFlags {
  static constexpr std::uint32_t inclusive = 1;
  static constexpr std::uint32_t seeded = 2;
  static constexpr std::uint32_t has_prefixes = 4;  ///< See multi_level.hpp.
};

inline std::uint32_t scan_flags(bool inclusive, const Fold& fold) noexcept {
  return (inclusive ? ScanFlags::inclusive : 0U) | (fold.seeded ? ScanFlags::seeded : 0U);
}

/// The narrowest sum that can count up to `largest`.
Fold counting_fold(std::size_t largest);

}  // namespace bifold::detail
