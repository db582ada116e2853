#include "report.hpp"

#include <fmt/core.h>
#include <strings.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <string_view>

#include "peers/peers.hpp"

namespace bench {
namespace {

// Two runs of one call differ by up to 3%.
constexpr double level = 0.97;
constexpr std::size_t large_from = std::size_t{1} << 24U;
constexpr double launch_allowance_us = 1;
constexpr double allocation_allowance_us = 1;
constexpr double small_step_ratio = 2;

/// The least ratios of the peer's time to ours; 0 is no target. The first match counts.
struct Target {
  std::string_view name;  ///< With a first `*` for any start, or a last one for any ending.
  std::string_view peer;
  bf::DeviceKind kind;
  double large;
  double small = 0;

  [[nodiscard]] bool covers(const Row& row, const bf::DeviceInfo& device) const {
    const bool named = name.starts_with('*') ? row.name.ends_with(name.substr(1))
                       : name.ends_with('*') ? row.name.starts_with(name.substr(0, name.size() - 1))
                                             : row.name == name;
    return named && row.peer == peer && device.kind == kind;
  }
};

constexpr bf::DeviceKind gpu = bf::DeviceKind::gpu;
constexpr bf::DeviceKind cpu = bf::DeviceKind::cpu;
constexpr std::array targets{
    Target{"mirror_*", "pinned copy", gpu, 0.95},
    Target{"scan_f32", "CUB", gpu, 1.1, 1.3},
    Target{"scan_u32", "CUB", gpu, 1.1, 1.3},
    Target{"scan_f64", "CUB", gpu, 1.1, 1.3},
    Target{"reduce_f32", "CUB", gpu, level, 1.3},
    Target{"reduce_u32", "CUB", gpu, level, 0.75},
    Target{"select_u32", "CUB", gpu, 1.1, 1.3},
    Target{"sort_u32", "CUB", gpu, 1.15, 1.4},
    Target{"sort_f32", "CUB", gpu, 1.15, 1.4},
    Target{"sort_pairs_u32", "CUB", gpu, 1.1, 1.4},
    Target{"sort_pairs_20bit", "CUB", gpu, 1.3},
    Target{"sort_u64", "CUB", gpu, 1.5, 0.75},
    Target{"top_k_f32", "CUB", gpu, 1, 0.75},
    Target{"segmented_sort_64", "CUB", gpu, 1.5, 0.75},
    Target{"segmented_sort_mixed", "CUB", gpu, 1.5, 0.75},
    Target{"*_loop", "the driver", gpu, 0.5, 0.5},
    Target{"*", "the driver", gpu, 0.91},
    Target{"accumulate_grid", "atomics", gpu, 1.5, 1.5},
    Target{"scatter_add_few", "atomics", gpu, 6},
    Target{"scatter_add", "atomics", gpu, 0.7},
    Target{"scatter_add_many", "atomics", gpu, 0.8},
    Target{"scatter_add_wide", "atomics", gpu, 0.5},
    Target{"scatter_add_f64", "atomics", gpu, 0.33},
    Target{"exact_sum_f32", "CUB", gpu, 0.85},
    Target{"exact_sum_f64", "CUB", gpu, 0},
    Target{"small_step_graph", "plain calls", gpu, level, level},
    Target{"small_step_graph", "plain calls", cpu, level, level},
    Target{"bvh_refit", "rebuild", gpu, 2, 2},
    Target{"neighbors", "27 cells", gpu, 1.5, 1.5},
    Target{"noise*", "copy", gpu, 0.7},
    Target{"image_sort", "Thrust", gpu, 1.2, 1.2},
    Target{"mpi_fluid_*", "local", gpu, 0.95, 0.95},
    Target{"mpi_*", "local", gpu, 0.91, 0.91},
    Target{"sort_u32_vqsort", "vqsort", cpu, 1},
    Target{"sort_pairs_u32_vqsort", "vqsort", cpu, 1},
    Target{"sort_*", "Boost.Compute", gpu, 5},
    Target{"sort_*", "Boost.Compute", cpu, 5},
    Target{"scan_f32", "Boost.Compute", cpu, level},
    Target{"scan_f64", "Boost.Compute", cpu, level},
    Target{"scan_u32", "Boost.Compute", cpu, level},
    // These keep an order that their peers do not.
    Target{"reduce_by_key_f32*", "CUB", gpu, 0.8, 0.75},
    Target{"scan_by_key_f32*", "CUB", gpu, 0.8, 0.75},
    Target{"segmented_reduce_f32*", "CUB", gpu, 0.8, 0.75},
    Target{"scatter", "Thrust", gpu, 0.8, 0.75},
    Target{"*", "CUB", gpu, 0.95, 0.75},
    Target{"*", "Thrust", gpu, 0.95, 0.75},
    Target{"*", "Boost.Compute", gpu, 0.9},
};

/// For the H100, and the mesh Spot.
struct Deadline {
  std::string_view name;
  std::size_t n;
  double milliseconds;
};

constexpr std::array deadlines{Deadline{"bvh_build", 93'696, 0.25},
                               Deadline{"bvh_build", 5'996'544, 1.4},
                               Deadline{"bvh_closest", 93'696, 35},
                               Deadline{"bvh_closest", 5'996'544, 45},
                               Deadline{"bvh_closest_near", 5'996'544, 9},
                               Deadline{"nearest_16", 10'000'000, 25},
                               Deadline{"bvh_rays", 93'696, 2},
                               Deadline{"bvh_rays", 5'996'544, 2.8},
                               Deadline{"fluid_step", 3'000'000, 10},
                               Deadline{"fluid_kleefsman", 3'048'045, 8.708},
                               Deadline{"lsh_graph", 350'000, 200},
                               Deadline{"exact_knn_128", 1'000'000, 15},
                               Deadline{"exact_knn_768", 1'000'000, 46}};

constexpr std::array cuda_deadlines{
    Deadline{"mpi_fluid_impact_on_1", 3'048'045, 7.694}, Deadline{"small_step_graph", 4096, 0.02},
    Deadline{"sort_u32", 1U << 28U, 4.1}, Deadline{"sort_pairs_u32", 1U << 28U, 6.7}};

/// For the H100, under BIFOLD_PRIMITIVES=portable and =subgroups. In microseconds.
struct PortableDeadline {
  std::string_view name;
  std::size_t n;
  double portable;
  double subgroups;
};

constexpr std::array portable_deadlines{PortableDeadline{"scan_f32", 1U << 28U, 1200, 1150},
                                        PortableDeadline{"reduce_f32", 1U << 24U, 42, 38},
                                        PortableDeadline{"select_u32", 1U << 24U, 110, 85},
                                        PortableDeadline{"sort_u32", 1U << 24U, 1000, 600},
                                        PortableDeadline{"sort_pairs_u32", 1U << 24U, 1300, 820},
                                        PortableDeadline{"sort_u64", 1U << 24U, 2100, 1300},
                                        PortableDeadline{"segmented_sort_64", 1U << 24U, 400, 200},
                                        PortableDeadline{"bvh_build", 5'996'544, 2500, 2000}};

std::string judged(const std::string& target, bool met) {
  return target + (met ? " met" : " MISSED");
}

bool is_h100(const bf::DeviceInfo& device) { return device.name.find("H100") != std::string::npos; }

const Deadline* deadline_for(const Row& row, const bf::DeviceInfo& device) {
  const auto find_in = [&](std::span<const Deadline> list) -> const Deadline* {
    const auto found = std::ranges::find_if(
        list, [&](const Deadline& each) { return each.name == row.name && each.n == row.n; });
    return found == list.end() ? nullptr : &*found;
  };
  if (!is_h100(device)) return nullptr;
  const Deadline* const own = bf::backend_name() == "CUDA" ? find_in(cuda_deadlines) : nullptr;
  return own != nullptr ? own : find_in(deadlines);
}

// Nothing unless the portable family was asked for. The other targets are then not for it.
std::optional<std::string> portable_verdict(const Row& row, const bf::DeviceInfo& device) {
  const char* const choice = std::getenv("BIFOLD_PRIMITIVES");  // NOLINT(concurrency-mt-unsafe)
  const bool emulates = choice != nullptr && strcasecmp(choice, "portable") == 0;
  if (!emulates && (choice == nullptr || strcasecmp(choice, "subgroups") != 0)) return std::nullopt;
  for (const auto& [name, n, portable, subgroups] : portable_deadlines) {
    const double most = emulates ? portable : subgroups;
    if (row.name == name && row.n == n && is_h100(device))
      return judged(fmt::format("{} us", most), row.bifold_us <= most);
  }
  return "";
}

std::string verdict(const Row& row, const bf::DeviceInfo& device) {
  if (row.scratch_bytes > row.scratch_allowed) return judged("scratch", false);
  if (const std::optional<std::string> portable = portable_verdict(row, device)) return *portable;
  if (row.name == "launch")
    return judged("+1 us", row.bifold_us <= row.peer_us + launch_allowance_us);
  if (row.name == "allocate") return judged("1 us", row.bifold_us < allocation_allowance_us);
  if (row.name == "small_step" && !row.peer.empty()) {
    return judged("2x", row.peer_us >= small_step_ratio * row.bifold_us);
  }
  if (const Deadline* const deadline = deadline_for(row, device)) {
    return judged(fmt::format("{} ms", deadline->milliseconds),
                  row.bifold_us <= 1000 * deadline->milliseconds);
  }
  for (const Target& target : targets) {
    if (!target.covers(row, device)) continue;
    const double ratio = row.n >= large_from ? target.large : target.small;
    return ratio == 0 ? ""
                      : judged(fmt::format("{}x", ratio), row.peer_us >= ratio * row.bifold_us);
  }
  return "";
}

// Ten times the input may cost eleven times the time, and ten times the scratch.
std::string growth_verdict(const Row& row, const std::vector<Row>& earlier) {
  const auto tenth = std::ranges::find_if(earlier, [&](const Row& other) {
    return other.name + "_tenfold" == row.name && 10 * other.n == row.n;
  });
  if (tenth == earlier.end()) return "";
  const double growth = row.bifold_us / tenth->bifold_us;
  return judged(fmt::format("; grew {:.1f}x, 11x", growth), growth <= 11) +
         (row.scratch_bytes > 10 * tenth->scratch_bytes ? judged("; 10x scratch", false) : "");
}

/// A row that may take only so many times as long as another of its size.
struct Allowance {
  std::string_view name;
  std::string_view other;
  double times;
};

constexpr std::array allowances{Allowance{"fluid_step_strict", "fluid_step", 1.5},
                                Allowance{"bvh_signed", "bvh_closest", 1.3},
                                Allowance{"nearest_16_clustered", "nearest_16", 2}};

std::string allowance_verdict(const Row& row, const std::vector<Row>& earlier) {
  const auto* const allowed = std::ranges::find(allowances, row.name, &Allowance::name);
  if (allowed == allowances.end()) return "";
  const auto other = std::ranges::find_if(
      earlier, [&](const Row& each) { return each.name == allowed->other && each.n == row.n; });
  if (other == earlier.end()) return "";
  const double cost = row.bifold_us / other->bifold_us;
  return judged(fmt::format("{:.2f}x {}, {}x", cost, allowed->other, allowed->times),
                cost <= allowed->times);
}

}  // namespace

std::string label(const std::string& name, std::size_t n) {
  if (n > 1 && std::has_single_bit(n)) return fmt::format("{}/2^{}", name, std::countr_zero(n));
  return fmt::format("{}/{}", name, n);
}

void print_heading(const bf::DeviceInfo& device) {
  fmt::print("{} on {} ({}), beside {}\n", bf::backend_name(), device.name, device.platform,
             peer_library());
  fmt::print("{:<34}{:>11}  {:<13}{:>11}{:>8}{:>9}{:>13}  {}\n", "case", "Bifold us", "peer",
             "peer us", "ratio", "copy us", "scratch KiB", "target");
}

void print(const Row& row, const std::vector<Row>& earlier, const bf::DeviceInfo& device) {
  const auto if_peer = [&](double number) {
    return row.peer.empty() ? "" : fmt::format("{:.2f}", number);
  };
  fmt::print("{:<34}{:>11.2f}  {:<13}{:>11}{:>8}{:>9}{:>13}  {}\n", label(row.name, row.n),
             row.bifold_us, row.peer, if_peer(row.peer_us), if_peer(row.peer_us / row.bifold_us),
             row.copy_us ? fmt::format("{:.1f}", *row.copy_us) : "", row.scratch_bytes >> 10U,
             verdict(row, device) + growth_verdict(row, earlier) + allowance_verdict(row, earlier) +
                 (row.remark.empty() ? "" : " (" + row.remark + ")"));
  static_cast<void>(std::fflush(stdout));
}

void write_json(const std::vector<Row>& rows, const bf::DeviceInfo& device, std::ostream& out) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Row& row : rows) {
    list.push_back({{"case", row.name},
                    {"n", row.n},
                    {"backend", bf::backend_name()},
                    {"device", device.name},
                    {"bifold_us", row.bifold_us},
                    {"peer", row.peer.empty() ? Json(nullptr) : Json(row.peer)},
                    {"peer_library", peer_library()},
                    {"peer_us", row.peer.empty() ? Json(nullptr) : Json(row.peer_us)},
                    {"copy_us", row.copy_us ? Json(*row.copy_us) : Json(nullptr)}});
  }
  out << list.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace bench
