#pragma once

#include <bifold/lsh.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "hal/launch/signature.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

inline constexpr unsigned most_hashes_per_table = 32;
inline constexpr unsigned most_hashes_per_row = 4096;

/// As in lsh_layout.kernel.
struct LshShape {
  std::array<std::uint32_t, 4> keys;
  std::uint32_t tables, hashes_per_table, bucket_bits;
  std::uint32_t reservoirs, reservoir_size;
  std::uint32_t projections;

  bool operator==(const LshShape&) const = default;
  [[nodiscard]] std::size_t hashes_per_row() const noexcept {
    return std::size_t{tables} * hashes_per_table;
  }
  [[nodiscard]] std::size_t places() const noexcept {
    return std::size_t{reservoirs} * reservoir_size;
  }
  [[nodiscard]] std::size_t bytes() const noexcept {
    return (reservoirs + places()) * sizeof(std::uint32_t);
  }
};

template <>
inline constexpr std::string_view dialect_name<LshShape> = "Shape";

struct LshSettings {
  LshFamily family;
  LshOptions options;  ///< All filled in.
  LshShape shape;
};

/// The fewest and the most hashes for a table that its probes and the number of tables allow.
std::pair<unsigned, unsigned> possible_hashes(const LshOptions& options);

/// Refuses options that make no index.
LshSettings settings_for(const Checks& check, LshFamily family, std::size_t expected_rows,
                         const LshOptions& options);

/// Whether `settings_for` would take these options, which are all filled in.
bool makes_an_index(LshFamily family, const LshOptions& options);

std::size_t default_candidates(std::size_t rows, std::size_t k);

}  // namespace bifold::detail
