#include "algorithm_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kernels.hpp"
#include "trial.hpp"

namespace bench {
namespace {

// The shape of the data set webspam, and the settings with which FLASH's authors ran it.
constexpr std::size_t pages = 350'000;
constexpr u32 columns_in_a_page = 3'700;
constexpr u32 all_columns = 16'609'143;
constexpr bf::LshOptions flash_settings{
    .tables = 32, .hashes_per_table = 4, .bucket_bits = 15, .reservoir_size = 64};
constexpr std::size_t listed_pages = 100;

constexpr std::size_t recalled = 10;
constexpr std::size_t sampled_pages = 200;
constexpr double least_recall = 0.8;

bf::SparseRows generated_pages(bf::Queue& queue, std::size_t n) {
  bf::Buffer<u64> offsets{queue, n + 1};
  bf::Buffer<u32> columns{queue, n * columns_in_a_page};
  bf::iota(queue, offsets, 0, columns_in_a_page);
  bf::Program{queue.device(), kernels::lsh_data}.kernel<bf::Span<u32>, u32, u32, u32, u32>(
      "make_pages")(queue, columns.size(), columns, n, columns_in_a_page,
                    all_columns / columns_in_a_page, std::random_device{}());
  return {offsets, columns};
}

Rows lsh_graph_case(bf::Queue& queue, const Case& self) {
  const bf::SparseRows rows = generated_pages(queue, self.n);
  const bf::SparseRows sample{rows.offsets.subspan(0, sampled_pages + 1), rows.columns};
  const std::vector<u32> exact = bf::to_host(
      queue,
      bf::exact_knn(queue, bf::Similarity::jaccard, rows, sample, recalled, {.first_id = 0}).ids);

  bf::Matches graph;
  const auto recall = [&] {
    const std::vector<u32> found =
        bf::to_host(queue, graph.ids.subspan(0, sampled_pages * listed_pages));
    std::ptrdiff_t hits = 0;
    for (std::size_t i = 0; i < exact.size(); ++i)
      hits += std::ranges::count(
          std::span{found}.subspan(i / recalled * listed_pages, listed_pages), exact[i]);
    return static_cast<double>(hits) / static_cast<double>(exact.size());
  };
  Rows made =
      measure(queue, self,
              {.ours =
                   [&](bf::Queue& on) {
                     graph = {};
                     graph = bf::knn_graph(on, bf::Similarity::jaccard, rows, listed_pages,
                                           {.index = flash_settings, .rerank = false});
                   },
               .peers = {},
               .reset = [&] { graph = {}; },
               .is_right = [&](bool) { return recall() >= least_recall; },
               .copy = {},
               .scratch_allowed =
                   bf::LshIndex::memory_bytes(bf::LshFamily::minhash, self.n, flash_settings) +
                   (8 * (listed_pages + 1) * self.n) + (std::size_t{512} << 20U)});
  made.front().remark =
      fmt::format("{:.3f} of the exact top {} in its top {}", recall(), recalled, listed_pages);
  return made;
}

}  // namespace

std::vector<Case> lsh_cases(const bf::DeviceInfo& device) {
  const bool whole = device.kind == bf::DeviceKind::gpu &&
                     pages * columns_in_a_page * sizeof(u32) <= device.max_allocation_bytes;
  return {{"lsh_graph", whole ? pages : pages / 200, lsh_graph_case}};
}

}  // namespace bench
