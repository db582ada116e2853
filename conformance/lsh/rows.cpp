#include "rows.hpp"

#include <fstream>
#include <numeric>
#include <sstream>
#include <utility>

#include "harness/strictness.hpp"

namespace conformance::lsh {
namespace {

constexpr f64 score_tolerance = 1e-6;  // relative, for a distance

template <class T>
std::vector<T> run_of(const std::vector<T>& values, std::size_t first, std::size_t count) {
  const std::span some = std::span{values}.subspan(first, count);
  return {some.begin(), some.end()};
}

f64 entry_value(const HostRows& rows, u64 entry) {
  return rows.values.empty() ? 1 : rows.values[entry];
}

f64 distance_of(const HostRows& left, std::size_t a, const HostRows& right, std::size_t b) {
  f64 squares = 0;
  u64 i = left.offsets[a], j = right.offsets[b];
  const u64 left_end = left.offsets[a + 1], right_end = right.offsets[b + 1];
  while (i < left_end || j < right_end) {
    const u32 column =
        std::min(i < left_end ? left.columns[i] : ~0U, j < right_end ? right.columns[j] : ~0U);
    const f64 x = i < left_end && left.columns[i] == column ? entry_value(left, i++) : 0;
    const f64 y = j < right_end && right.columns[j] == column ? entry_value(right, j++) : 0;
    squares += (x - y) * (x - y);
  }
  return std::sqrt(squares);
}

/// Higher is better, so a distance is negated.
f64 similarity_of(Similarity similarity, const HostRows& left, std::size_t a, const HostRows& right,
                  std::size_t b) {
  if (similarity == Similarity::euclidean) return -distance_of(left, a, right, b);
  const auto dot = [&](const HostRows& one, std::size_t x, const HostRows& other, std::size_t y) {
    f64 sum = 0;
    u64 j = other.offsets[y];
    for (u64 i = one.offsets[x]; i < one.offsets[x + 1]; ++i) {
      while (j < other.offsets[y + 1] && other.columns[j] < one.columns[i]) ++j;
      if (j == other.offsets[y + 1] || other.columns[j] != one.columns[i]) continue;
      sum += similarity == Similarity::jaccard ? 1 : entry_value(one, i) * entry_value(other, j);
    }
    return sum;
  };
  const f64 both = dot(left, a, right, b);
  if (both == 0) return 0;
  const f64 of_a = dot(left, a, left, a), of_b = dot(right, b, right, b);
  return both / (similarity == Similarity::jaccard ? of_a + of_b - both : std::sqrt(of_a * of_b));
}

f64 tolerance_at(Similarity similarity, f64 score) {
  return score_tolerance * (similarity == Similarity::euclidean ? -score : 1);
}

bool is_close(Similarity similarity, f32 got, f64 exact) {
  return std::abs(got - exact) <= tolerance_at(similarity, exact) &&
         (similarity == Similarity::euclidean || std::abs(got) <= 1);
}

/// What is wrong with one query's matches, if anything. `exact` is empty for rows not eligible.
std::string flaw_in(Found got, std::vector<std::optional<f64>> exact, Similarity similarity) {
  const bool ties_are_exact = similarity == Similarity::jaccard && has_strict_arithmetic();
  if (similarity == Similarity::euclidean)
    std::ranges::transform(got.scores, got.scores.begin(), std::negate{});
  const auto eligible = static_cast<std::size_t>(
      std::ranges::count_if(exact, [](const auto& score) { return score.has_value(); }));
  const std::size_t count = got.counts[0];
  if (count != std::min(got.k, eligible)) return "the count is " + std::to_string(count);
  for (std::size_t i = count; i < got.k; ++i) {
    if (got.ids[i] != bf::no_match || got.scores[i] != 0) return "a spare place is not blank";
  }
  f64 last = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const u32 id = got.ids[i];
    const std::string row = "row " + std::to_string(id);
    const std::optional<f64> score =
        id < exact.size() ? std::exchange(exact[id], {}) : std::nullopt;
    if (!score) return row + " is not eligible, or is there twice";
    last = *score;
    if (!is_close(similarity, got.scores[i], last))
      return row + " scores " + std::to_string(got.scores[i]) + ", not " + std::to_string(last);
    if (i != 0 && std::pair{-got.scores[i], id} < std::pair{-got.scores[i - 1], got.ids[i - 1]})
      return row + " is out of order";
  }
  for (u32 id = 0; id < exact.size(); ++id) {
    const f64 score = exact[id].value_or(-std::numeric_limits<f64>::infinity());
    if (score > last + (2 * tolerance_at(similarity, last)) ||
        (ties_are_exact && score == last && id < got.ids[count - 1]))
      return "row " + std::to_string(id) + " is missing";
  }
  return {};
}

}  // namespace

void HostRows::add(const std::vector<u32>& row, const std::vector<f32>& its_values) {
  columns.insert(columns.end(), row.begin(), row.end());
  values.insert(values.end(), its_values.begin(), its_values.end());
  offsets.push_back(columns.size());
}

bf::FeatureRows HostRows::sparse(bf::Queue& queue, std::size_t offset) const {
  return bf::SparseRows{Fenced{queue, offsets, offset}.span(),
                        Fenced{queue, columns, offset}.span(),
                        Fenced{queue, values, offset}.span()};
}

bf::FeatureRows HostRows::dense(bf::Queue& queue, std::size_t width, std::size_t offset) const {
  std::vector<f32> all(size() * width);
  for (std::size_t row = 0; row < size(); ++row) {
    for (u64 i = offsets[row]; i < offsets[row + 1]; ++i)
      all.at((row * width) + columns[i]) = values.empty() ? 1 : values[i];
  }
  return bf::DenseRows{Fenced{queue, all, offset}.span(), width};
}

HostRows sets_of(const std::vector<std::vector<u32>>& rows) {
  HostRows made;
  for (const std::vector<u32>& row : rows) made.add(row);
  return made;
}

HostRows vectors_of(const std::vector<std::vector<f32>>& rows) {
  HostRows made;
  for (const std::vector<f32>& row : rows) {
    std::vector<u32> all(row.size());
    std::iota(all.begin(), all.end(), 0U);
    made.add(all, row);
  }
  return made;
}

HostRows random_rows(std::size_t count, u32 width, u64 seed) {
  std::mt19937_64 engine{seed};
  HostRows made;
  for (std::size_t row = 0; row < count; ++row) {
    const u64 eighths = row % 17 == 16 ? 0 : 1 + (engine() % 4);
    for (u32 column = 0; column < width; ++column) {
      const u64 bits = engine();
      if (bits % 8 >= eighths) continue;
      made.columns.push_back(column);
      made.values.push_back((static_cast<f32>(bits >> 40U) * 0x1p-23F) - 1);
    }
    made.offsets.push_back(made.columns.size());
  }
  return made;
}

bf::FeatureRows part_of(const bf::FeatureRows& rows, std::size_t first, std::size_t count) {
  if (const auto* sparse = std::get_if<bf::SparseRows>(&rows))
    return bf::SparseRows{sparse->offsets.subspan(first, count + 1), sparse->columns,
                          sparse->values};
  const auto& [values, width] = std::get<bf::DenseRows>(rows);
  return bf::DenseRows{values.subspan(first * width, count * width), width};
}

Found Found::part(std::size_t first, std::size_t count) const {
  return {k, run_of(ids, first * k, count * k), run_of(scores, first * k, count * k),
          run_of(counts, first, count)};
}

Found fetched(bf::Queue& queue, const bf::Matches& matches) {
  Found found{matches.k, bf::to_host(queue, matches.ids), bf::to_host(queue, matches.scores),
              bf::to_host(queue, matches.counts)};
  REQUIRE_EQ(found.ids.size(), found.k * found.counts.size());
  REQUIRE_EQ(found.scores.size(), found.ids.size());
  digest(found.ids);
  digest(found.scores);
  digest(found.counts);
  return found;
}

void check_found(const Found& got, const Found& wanted) {
  CHECK_EQ(got.k, wanted.k);
  check_bits(got.ids, wanted.ids);
  check_bits(got.scores, wanted.scores);
  check_bits(got.counts, wanted.counts);
}

void check_best(const Found& got, Similarity similarity, const HostRows& data,
                const HostRows& queries, const Eligible& eligible) {
  REQUIRE_EQ(got.counts.size(), queries.size());
  std::vector<u32> all(data.size());
  std::iota(all.begin(), all.end(), 0U);
  std::string flaw;
  std::size_t query = 0;
  for (; query < queries.size() && flaw.empty(); ++query) {
    std::vector<std::optional<f64>> exact(data.size());
    for (const u32 id : eligible.candidates ? eligible.candidates->part(query, 1).ids : all) {
      if (id != bf::no_match) exact.at(id) = similarity_of(similarity, queries, query, data, id);
    }
    if (eligible.first_id) exact.at(*eligible.first_id + query).reset();
    flaw = flaw_in(got.part(query, 1), std::move(exact), similarity);
  }
  CHECK_MESSAGE(flaw.empty(), "for query ", query - 1, ", ", flaw);
}

std::vector<u32> hashes_of(bf::Queue& queue, const bf::LshIndex& index,
                           const bf::FeatureRows& rows) {
  const auto* dense = std::get_if<bf::DenseRows>(&rows);
  const std::size_t count = dense != nullptr ? dense->values.size() / dense->width
                                             : std::get<bf::SparseRows>(rows).offsets.size() - 1;
  Fenced hashes{queue, std::vector<u32>(count * index.hashes_per_row(), 7), 3};
  index.hash(queue, rows, hashes.span());
  std::vector<u32> got = hashes.read();
  digest(got);
  return got;
}

IndexFile::IndexFile() { std::filesystem::create_directory(folder); }

IndexFile::~IndexFile() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

std::string IndexFile::read() const {
  std::ostringstream bytes;
  bytes << std::ifstream{path, std::ios::binary}.rdbuf();
  return bytes.str();
}

void IndexFile::write(const std::string& bytes) const {
  std::ofstream{path, std::ios::binary} << bytes;
}

std::string saved_bytes(bf::Queue& queue, const bf::LshIndex& index) {
  const IndexFile file;
  index.save(queue, file.path);
  std::string bytes = file.read();
  REQUIRE_FALSE(bytes.empty());
  digest_bytes(std::as_bytes(std::span{bytes}));
  return bytes;
}

}  // namespace conformance::lsh
