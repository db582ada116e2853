#include "algorithms/lsh/settings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "algorithms/similarity/ranking.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

// Rows that have nothing in common meet by chance, about this many to a bucket.
constexpr unsigned rows_in_a_bucket_log = 4;
constexpr std::size_t most_candidates_counted = std::size_t{1} << 20U;

LshOptions with_defaults(LshFamily family, std::size_t expected_rows, LshOptions options) {
  const auto row_bits = static_cast<unsigned>(
      std::bit_width(std::clamp<std::size_t>(expected_rows, 2, no_match) - 1));
  const unsigned bits = std::max(row_bits, rows_in_a_bucket_log + 1) - rows_in_a_bucket_log;
  const bool projections = family == LshFamily::projections;
  // Large indices give up some recall to fit in memory.
  if (!options.reservoir_size) options.reservoir_size = row_bits <= 20 ? 64 : 32;
  if (!options.tables) options.tables = row_bits <= 22 ? 128 : 64;
  if (!options.hashes_per_table) {
    const auto [least, most] = possible_hashes(options);
    options.hashes_per_table = std::clamp(projections ? std::max(bits, 2U) - 1 : 3, least, most);
  }
  if (!options.bucket_bits) options.bucket_bits = std::min(bits, 24U);
  return options;
}

/// Two steps of SplitMix64.
std::array<std::uint32_t, 4> keys_from(std::uint64_t seed) {
  std::array<std::uint32_t, 4> keys{};
  for (std::size_t i = 0; i < keys.size(); i += 2) {
    std::uint64_t x = seed += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
    x ^= x >> 31U;
    keys.at(i) = static_cast<std::uint32_t>(x);
    keys.at(i + 1) = static_cast<std::uint32_t>(x >> 32U);
  }
  return keys;
}

}  // namespace

std::pair<unsigned, unsigned> possible_hashes(const LshOptions& options) {
  const unsigned most = std::clamp(most_hashes_per_row / std::max(options.tables.value_or(1), 1U),
                                   1U, most_hashes_per_table);
  const unsigned probes = std::max({options.insert_probes, options.query_probes, 2U});
  return {std::min(probes - 1, most), most};
}

LshSettings settings_for(const Checks& check, LshFamily family, std::size_t expected_rows,
                         const LshOptions& options) {
  if (family != LshFamily::minhash && family != LshFamily::projections &&
      family != LshFamily::custom)
    check.refuse("there is no family ", static_cast<int>(family));
  LshOptions all = with_defaults(family, expected_rows, options);
  const auto within = [&](std::string_view name, std::optional<unsigned> option, unsigned least,
                          unsigned most) {
    const unsigned value = option.value_or(0);
    if (value < least || value > most)
      check.refuse(name, " is ", value, ", but must be from ", least, " to ", most);
    return value;
  };
  const unsigned tables = within("tables", all.tables, 1, 1024);
  const unsigned hashes =
      within("hashes_per_table", all.hashes_per_table, 1, most_hashes_per_table);
  // K projections cannot reach more than 2^K buckets.
  const unsigned bits = std::min(within("bucket_bits", all.bucket_bits, 0, 30),
                                 family == LshFamily::projections ? hashes : 30);
  all.bucket_bits = bits;
  const unsigned size = within("reservoir_size", all.reservoir_size, 1, 1024);
  within("insert_probes", all.insert_probes, 1, hashes + 1);
  within("query_probes", all.query_probes, 1, hashes + 1);
  if (family != LshFamily::projections && all.query_probes > all.insert_probes) {
    check.refuse("query_probes is ", all.query_probes, ", but insert_probes is only ",
                 all.insert_probes, "; in this family the other probes would meet no row");
  }
  if (tables * hashes > most_hashes_per_row)
    check.refuse(tables, " tables of ", hashes, " hashes are more than 4096 hashes a row");
  if (std::size_t{tables} * all.query_probes * size > most_candidates_counted)
    check.refuse(tables, " tables times ", all.query_probes, " probes times reservoirs of ", size,
                 " are more than 2^20 candidates a query");
  const std::size_t buckets = std::size_t{tables} << bits;
  if (buckets > std::size_t{1} << 31U)
    check.refuse(tables, " tables of 2^", bits, " buckets are more than 2^31 in all");
  const std::uint32_t reservoirs = in_default_arithmetic([&] {
    if (!(all.reservoir_fraction > 0) || all.reservoir_fraction > 1)
      check.refuse("reservoir_fraction must be above 0 and at most 1");
    return static_cast<std::uint32_t>(
        std::ceil(static_cast<double>(buckets) * all.reservoir_fraction));
  });
  return {family,
          all,
          {keys_from(all.seed), tables, hashes, bits, reservoirs, size,
           family == LshFamily::projections ? 1U : 0U}};
}

bool makes_an_index(LshFamily family, const LshOptions& options) try {
  settings_for(Checks{"LshIndex"}, family, 0, options);
  return true;
} catch (const InvalidArgument&) {
  return false;
}

std::size_t default_candidates(std::size_t rows, std::size_t k) {
  const std::size_t under_a_fiftieth = (std::max<std::size_t>(rows, 1) - 1) / 50;
  return std::min<std::size_t>(std::max(4 * k, std::min<std::size_t>(under_a_fiftieth, 512)),
                               most_places);
}

}  // namespace bifold::detail
