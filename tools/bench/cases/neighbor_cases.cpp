#include "neighbor_cases.hpp"

#include <fmt/core.h>

#include <cmath>

#include "kernels.hpp"
#include "trial.hpp"

namespace bench {
namespace {

constexpr std::size_t checked_rows = 16;

struct Search {
  float spacings;  ///< In the radius.
  bool lists;
  float inside = 1;  ///< The share of the points that is in the domain, which is cut short along x.
};

std::vector<u32> row_by_brute_force(const std::vector<bf::Point3f>& points, std::size_t i,
                                    float radius) {
  std::vector<u32> row;
  for (std::size_t j = 0; j < points.size(); ++j) {
    const float x = points[j].x - points[i].x;
    if (std::abs(x) > 2 * radius || j == i) continue;
    const float y = points[j].y - points[i].y;
    const float z = points[j].z - points[i].z;
    if (std::fma(z, z, std::fma(y, y, x * x)) <= radius * radius)
      row.push_back(static_cast<u32>(j));
  }
  return row;
}

bool rows_are_right(bf::Queue& queue, const std::vector<bf::Point3f>& points,
                    const NeighborProblem& problem) {
  for (std::size_t k = 0; k < checked_rows; ++k) {
    const std::size_t i = k * (points.size() - 1) / (checked_rows - 1);
    const std::vector<u32> wanted = row_by_brute_force(points, i, problem.radius);
    const std::vector<u64> ends = bf::to_host(queue, problem.offsets.subspan(i, 2));
    if (problem.indices.empty()) {
      if (ends[0] != wanted.size()) return false;
      continue;
    }
    if (ends[1] - ends[0] != wanted.size()) return false;
    std::vector<u32> row = bf::to_host(queue, problem.indices.subspan(ends[0], wanted.size()));
    std::ranges::sort(row);
    if (row != wanted) return false;
  }
  return true;
}

Rows neighbor_case(bf::Queue& queue, const Case& self, Search search) {
  const std::vector<bf::Point3f> points = drawn(self.n, [](u64 bits) {
    const auto part = [&](unsigned shift) {
      return static_cast<float>((bits >> shift) & 0x1fffffU) * 0x1p-21F;
    };
    return bf::Point3f{part(0), part(21), part(42)};
  });
  const auto room = static_cast<std::size_t>(4.2 * std::pow(search.spacings, 3)) + 1;
  const NeighborProblem problem{
      bf::to_device(queue, points).span(), search.spacings / std::cbrt(static_cast<float>(self.n)),
      bf::Buffer<u64>{queue, self.n + 1}, bf::Buffer<u32>{queue, search.lists ? room * self.n : 0}};
  const auto count =
      bf::Program{queue.device(), kernels::neighbor_count}.kernel<bf::NeighborGrid, bf::Span<u64>>(
          "count_neighbors");
  const bf::Box3f domain{{}, {search.inside, 1, 1}};
  bf::NeighborGrid grid;
  Rows rows = measure(queue, self,
                      {.ours =
                           [&](bf::Queue& on) {
                             grid.rebuild(on, problem.points, problem.radius, {.domain = domain});
                             search.lists ? bf::neighbors(on, grid, problem.offsets,
                                                          problem.indices, {.ascending = false})
                                          : count(on, self.n, grid, problem.offsets);
                           },
                       .peers = neighbor_peers(queue, problem),
                       .reset =
                           [&] {
                             bf::fill(queue, problem.offsets, 0);
                             bf::fill(queue, problem.indices, 0);
                           },
                       .is_right = [&](bool) { return rows_are_right(queue, points, problem); },
                       .copy = {},
                       .scratch_allowed = (36 + 17) * self.n});
  const u64 found = search.lists ? bf::to_host(queue, problem.offsets.subspan(self.n)).front()
                                 : bf::reduce(queue, problem.offsets.subspan(0, self.n));
  rows.front().remark =
      fmt::format("{} each{}", found / self.n, search.lists ? ", not ascending" : "");
  return rows;
}

}  // namespace

std::vector<Case> neighbor_cases(const bf::DeviceInfo& device) {
  std::vector cases{with("neighbors", neighbor_case, {4, true}),
                    with("neighbors_few", neighbor_case, {2, true}),
                    with("neighbors_loop", neighbor_case, {4, false}),
                    with("neighbors_outside", neighbor_case, {4, true, 0.8F}),
                    with("neighbors_few_outside", neighbor_case, {2, true, 0.8F}),
                    with("neighbors_loop_outside", neighbor_case, {4, false, 0.8F})};
  for (Case& each : cases) each.n = device.kind == bf::DeviceKind::gpu ? 3'000'000 : 30'000;
  return cases;
}

}  // namespace bench
