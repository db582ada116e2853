#pragma once

// The scans and reductions for NVIDIA GPUs. Each takes one launch.

#include <cstddef>

#include "hal/scan/dispatch.hpp"
#include "hal/scan/nvidia/tile_shape.hpp"

namespace bifold::detail {

struct SinglePassScanVariant {
  ScanTileShape shape;

  static SinglePassScanVariant of(const ScanCall& call);
  bool operator==(const SinglePassScanVariant&) const = default;
  [[nodiscard]] std::size_t threads() const noexcept;
  [[nodiscard]] ProgramSpec spec() const;
};

void scan_in_single_pass(Queue& queue, const ScanCall& call);

struct SinglePassReduceVariant {
  ScanTileShape shape;

  static SinglePassReduceVariant of(const ScanCall& call);
  bool operator==(const SinglePassReduceVariant&) const = default;
  [[nodiscard]] std::size_t threads() const noexcept;
  [[nodiscard]] ProgramSpec spec() const;
};

void reduce_in_single_pass(Queue& queue, const ScanCall& call);

struct AnyOrderReduceVariant {
  std::size_t thread_items = 0;

  static AnyOrderReduceVariant of(const ScanCall& call);
  bool operator==(const AnyOrderReduceVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const;
};

/// Reduces a formula whose fold allows any order.
void reduce_in_any_order(Queue& queue, const ScanCall& call);

}  // namespace bifold::detail
