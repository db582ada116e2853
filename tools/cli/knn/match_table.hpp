#pragma once

#include <bifold/queue.hpp>
#include <bifold/similarity.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace cli {

/// The matches of a run of queries, on the host.
class MatchTable {
 public:
  MatchTable(std::size_t queries, std::size_t k);

  /// Takes those of the queries from `first` on. Waits.
  void fill(bifold::Queue& queue, std::size_t first, const bifold::Matches& matches);

  /// Those of some queries, back on the device.
  [[nodiscard]] bifold::Matches upload(bifold::Queue& queue,
                                       std::span<const std::size_t> queries) const;

  /// As many as the query has found, the best first.
  [[nodiscard]] std::span<const std::uint32_t> ids(std::size_t query) const;
  [[nodiscard]] std::span<const float> scores(std::size_t query) const;

  /// As `query,rank,neighbor,score`, whole or not at all. Throws FileError.
  void write_csv(const std::filesystem::path& path) const;

 private:
  std::size_t k_;
  std::vector<std::uint32_t> ids_;
  std::vector<float> scores_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace cli
