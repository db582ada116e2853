#pragma once

#include <bifold/similarity.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "hal/launch/typed_launch.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// Rows of either kind, as features.kernel takes them.
struct Features {
  bool sparse = false;
  Span<const u64> offsets;
  Span<const u32> columns;
  Span<const f32> values;
  std::uint64_t extent = 0;
  std::size_t rows = 0;

  [[nodiscard]] Features part(std::size_t first, std::size_t count) const;
};

/// Refuses what the host can see to be wrong. `name` is plural.
Features features_of(const Checks& check, std::string_view name, const FeatureRows& rows,
                     Similarity similarity);

/// What a fault says of one of these rows.
std::string bad_row_message(std::string_view name);

/// Raises a fault for the first row that is wrong within.
void check_contents(const Checks& check, Queue& queue, std::string_view name, const Features& rows);

/// The kernel of that name, which takes a Features' offsets, columns, values and extent, and then
/// `More`.
template <class... More>
auto feature_kernel(const InternalProgram& program, std::string_view name) {
  return program.kernel<Span<const u64>, Span<const u32>, Span<const f32>, u64, More...>(name);
}

}  // namespace bifold::detail
