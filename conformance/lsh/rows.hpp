#pragma once

// Rows of features on the host, and what a search among them should find.

#include <filesystem>
#include <optional>

#include "harness/harness.hpp"

namespace conformance::lsh {

using bf::LshFamily;
using bf::Similarity;

/// Sparse rows.
struct HostRows {
  std::vector<u64> offsets = {0};
  std::vector<u32> columns = {};
  std::vector<f32> values = {};  ///< None for all ones.

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  void add(const std::vector<u32>& row, const std::vector<f32>& its_values = {});

  /// Each span starts `offset` elements into its buffer.
  [[nodiscard]] bf::FeatureRows sparse(bf::Queue& queue, std::size_t offset = 0) const;
  [[nodiscard]] bf::FeatureRows dense(bf::Queue& queue, std::size_t width,
                                      std::size_t offset = 0) const;
};

HostRows sets_of(const std::vector<std::vector<u32>>& rows);

/// Each row lists all its columns, from 0 on.
HostRows vectors_of(const std::vector<std::vector<f32>>& rows);

/// Values of both signs in about 1 to 4 eighths of `width` columns. Every 17th row is empty.
HostRows random_rows(std::size_t count, u32 width, u64 seed = 1);

bf::FeatureRows part_of(const bf::FeatureRows& rows, std::size_t first, std::size_t count);

/// Matches on the host.
struct Found {
  std::size_t k = 0;
  std::vector<u32> ids = {};
  std::vector<f32> scores = {};
  std::vector<u32> counts = {};

  [[nodiscard]] Found part(std::size_t first, std::size_t count) const;
};

/// Adds them to the digest too.
Found fetched(bf::Queue& queue, const bf::Matches& matches);

void check_found(const Found& got, const Found& wanted);

struct Eligible {
  const Found* candidates = nullptr;  ///< All rows, if null.
  std::optional<std::size_t> first_id = {};
};

/// Checks against brute force in doubles that each query got the best of the eligible rows, in
/// order and with their similarity. Rows within rounding of each other may change places.
void check_best(const Found& got, Similarity similarity, const HostRows& data,
                const HostRows& queries, const Eligible& eligible = {});

std::vector<u32> hashes_of(bf::Queue& queue, const bf::LshIndex& index,
                           const bf::FeatureRows& rows);

/// A file in a folder of its own, for a scope.
struct IndexFile {
  std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                 ("bifold index " + std::to_string(std::random_device{}()));
  std::filesystem::path path = folder / "index";

  IndexFile();
  IndexFile(const IndexFile&) = delete;
  IndexFile& operator=(const IndexFile&) = delete;
  ~IndexFile();

  [[nodiscard]] std::string read() const;
  void write(const std::string& bytes) const;
};

/// Adds them to the digest too.
std::string saved_bytes(bf::Queue& queue, const bf::LshIndex& index);

}  // namespace conformance::lsh
