#pragma once

// Approximate search by counting hash collisions, after Wang, Shrivastava, Wang and Ryu, "FLASH"
// (2018). Of an index's calls, only `save` and `load` wait. Bad rows raise faults, as in
// <bifold/similarity.hpp>.

#include <bifold/detail/export.hpp>
#include <bifold/queue.hpp>
#include <bifold/similarity.hpp>
#include <bifold/span.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

namespace bifold {

namespace detail {
struct LshState;
}

enum class LshFamily {
  minhash,      ///< For the Jaccard similarity of sparse rows.
  projections,  ///< For the cosine. Each hash is one bit; of those you supply, the lowest.
  custom,       ///< You supply the hashes.
};

/// A hash that keeps its row out of that table. An empty row has no others.
inline constexpr std::uint32_t no_hash = 0xffffffff;

/// An index takes what is left out from its family and its expected number of rows. `advise_lsh`
/// finds what suits the data.
struct LshOptions {
  std::optional<unsigned> tables = {};            ///< L, up to 1,024
  std::optional<unsigned> hashes_per_table = {};  ///< K, up to 32; and L K is at most 4,096

  /// A table has 2^this buckets; up to 30. With projections, more than K are taken as K.
  std::optional<unsigned> bucket_bits = {};

  /// The ids that a bucket keeps, up to 1,024. Times L and `query_probes`, at most 2^20.
  std::optional<unsigned> reservoir_size = {};

  /// The buckets of a table that a row enters, and that a query looks in: up to K + 1. Each after
  /// the first flips one projection, or leaves out one hash of another family. In that case a
  /// query's probe meets only the same probe of a row, and so it may not have more.
  unsigned insert_probes = 1;
  unsigned query_probes = 1;

  /// Below 1, there are that many fewer reservoirs than buckets, which share them at random.
  float reservoir_fraction = 1;

  std::uint64_t seed = 0;
};

struct LshQueryOptions {
  /// All the rows that were added. If given, the candidates are ranked by their exact similarity,
  /// which is then the score. Otherwise the score is the number of collisions. Each call reads all
  /// these rows once, to check them, so ask many queries at a time.
  std::optional<FeatureRows> rerank = {};

  /// How many are re-ranked, up to 65,536. By default 512 or under 2% of the rows, whichever is
  /// less, but at least four times `k`.
  std::optional<std::size_t> candidates = {};

  /// Says that the queries are rows of the index, from this id on. None then matches itself.
  std::optional<std::size_t> first_id = {};

  /// What the candidates are re-ranked by. By default it is the family's own similarity.
  std::optional<Similarity> similarity = {};
};

/// Tables of row ids on the device; it keeps no rows. Move-only; one that was moved from can only
/// be assigned to or destroyed. Calls throw InvalidArgument for a queue of another device, or rows
/// that the family does not take. Scratch: under 768 MiB, and 8 bytes a row to re-rank by cosine.
class BIFOLD_API LshIndex {
 public:
  /// With no rows yet. More than expected may be added. Throws InvalidArgument for a bad option.
  LshIndex(Queue& queue, LshFamily family, std::size_t expected_rows,
           const LshOptions& options = {});

  /// What `save` stored, on any device. Throws FileError.
  [[nodiscard]] static LshIndex load(Queue& queue, const std::filesystem::path& path);

  /// The device memory that such an index takes, however many rows it gets.
  [[nodiscard]] static std::size_t memory_bytes(LshFamily family, std::size_t expected_rows,
                                                const LshOptions& options = {});

  LshIndex(LshIndex&& other) noexcept;
  LshIndex& operator=(LshIndex&& other) noexcept;
  ~LshIndex();

  /// The rows added so far.
  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] LshFamily family() const noexcept;
  [[nodiscard]] std::size_t memory_bytes() const noexcept;

  /// With all filled in.
  [[nodiscard]] const LshOptions& options() const noexcept;

  /// L K: a row's K hashes for the first table, then for the second, and so on.
  [[nodiscard]] std::size_t hashes_per_row() const noexcept;

  /// Writes the hashes that `add` and `query` would use.
  void hash(Queue& queue, const FeatureRows& rows, const Span<std::uint32_t>& hashes) const;

  /// The rows get the ids from `size()` on, which stay below 2^32 - 1. How they are split into
  /// calls makes no difference. A row that raises a fault keeps its id, in unspecified buckets.
  /// After OutOfMemory, `size()` tells which rows are in.
  void add(Queue& queue, const FeatureRows& rows);
  void add_hashes(Queue& queue, const Span<const std::uint32_t>& hashes);

  /// The `k` rows, from 1 to 65,536, that collide most with each query.
  [[nodiscard]] Matches query(Queue& queue, const FeatureRows& queries, std::size_t k,
                              const LshQueryOptions& options = {}) const;

  /// The same. To re-rank, pass the result to `rerank`.
  [[nodiscard]] Matches query_hashes(Queue& queue, const Span<const std::uint32_t>& hashes,
                                     std::size_t k, const MatchOptions& options = {}) const;

  /// Whole or not at all. Throws FileError.
  void save(Queue& queue, const std::filesystem::path& path) const;

 private:
  std::unique_ptr<detail::LshState> state_;
};

struct LshAdviceOptions {
  /// What will be asked. Without them each row seeks the others, as in `knn_graph`.
  std::optional<FeatureRows> queries = {};

  /// The share of the exact top k to find, above 0 and up to 1.
  float recall = 0.9F;

  // What is given here is kept, and the rest is chosen.
  LshOptions index = {};
  bool rerank = true;
  std::optional<std::size_t> candidates = {};

  /// Lets the advice be an exact search, unless the three fields above ask for an index. A seed
  /// alone does not.
  bool allow_exact = false;
};

struct LshAdvice {
  /// Whether `exact_knn` is the quicker way to the recall, or the only one. There is then no index.
  bool exact = false;

  LshFamily family = LshFamily::minhash;
  LshOptions index = {};                       ///< All filled in.
  std::optional<std::size_t> candidates = {};  ///< For a query that re-ranks.
  float recall = 1;  ///< On the sample. If no index reaches the aim, it is the highest found.
};

/// The quickest index that finds enough of each query's `k` nearest rows. It builds indices of the
/// data, and tries them on a sample of the queries. The advice is for that many rows, and for
/// re-ranking by `similarity`. It is the same on every device. Waits.
/// Memory: an index of up to 1 GiB, or twice the default one if that is more, and its scratch.
[[nodiscard]] BIFOLD_API LshAdvice advise_lsh(Queue& queue, Similarity similarity,
                                              const FeatureRows& data, std::size_t k,
                                              const LshAdviceOptions& options = {});

/// As in LshAdviceOptions.
struct KnnGraphOptions {
  LshOptions index = {};
  bool rerank = true;
  std::optional<std::size_t> candidates = {};
  float recall = 0.9F;  ///< 1 gives the exact graph, unless an index is asked for.
};

/// For each row, its `k` nearest others. It takes the advice of `advise_lsh`, with `allow_exact`.
/// So it may wait, unless the options leave nothing to choose.
[[nodiscard]] BIFOLD_API Matches knn_graph(Queue& queue, Similarity similarity,
                                           const FeatureRows& rows, std::size_t k,
                                           const KnnGraphOptions& options = {});

}  // namespace bifold
