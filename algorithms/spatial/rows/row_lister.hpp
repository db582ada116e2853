#pragma once

#include <bifold/compressed_rows.hpp>
#include <bifold/span.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hal/launch/builtin.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// Makes compressed rows with a kernel that includes rows.kernel, and so runs twice.
struct RowLister {
  const Checks& check;
  Queue& queue;
  std::size_t rows;
  std::size_t columns;  ///< Every index is below this.
  bool ascending;

  /// Launches that kernel; the indices are empty the first time.
  std::function<void(const Region& offsets, const Region& indices)> launch;

  /// Checks the spans, also against the call's `queries`. Does not wait.
  void into(const Span<std::uint64_t>& offsets, const Span<std::uint32_t>& indices,
            const Region& queries) const;
  [[nodiscard]] CompressedRows awaited() const;
};

ProgramSpec room_recipe(const RecipeKey& key);

}  // namespace bifold::detail
