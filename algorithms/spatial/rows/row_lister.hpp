#pragma once

#include <bifold/compressed_rows.hpp>
#include <bifold/span.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hal/compiler/program_spec.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// Makes compressed rows in three steps: a kernel counts each row, a scan turns the counts into
/// offsets, and a kernel lists the rows. rows.kernel has what such kernels share.
struct RowLister {
  const Checks& check;
  Queue& queue;
  std::size_t rows;
  std::size_t columns;  ///< Every index is below this.
  bool ascending;

  /// Launches the kernel that counts if `indices` is empty, and otherwise the one that lists.
  std::function<void(const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices)>
      launch;

  /// Checks the spans, also against the call's `queries`. Does not wait.
  void into(const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
            const Region& queries) const;

  /// Waits for the counts, so that it can allocate just enough.
  [[nodiscard]] CompressedRows awaited() const;
};

struct RowSegmentsVariant {
  bool operator==(const RowSegmentsVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/spatial/rows/row_segments.kernel")};
  }
};

}  // namespace bifold::detail
