#include "match_table.hpp"

#include <bifold/transfer.hpp>

#include <array>
#include <charconv>
#include <string>

#include "file_bytes.hpp"

namespace cli {
namespace {

/// A float gets the fewest digits that read back as the same.
void append_cell(std::string& text, auto number, char after) {
  std::array<char, 24> digits{};
  char* const first = digits.data();
  text.append(first, std::to_chars(first, first + digits.size(), number).ptr) += after;
}

template <class T>
bifold::Buffer<T> upload_picked(bifold::Queue& queue, const std::vector<T>& table,
                                std::size_t width, std::span<const std::size_t> rows) {
  std::vector<T> picked;
  for (const std::size_t row : rows)
    picked.insert(picked.end(), table.data() + (row * width), table.data() + ((row + 1) * width));
  return bifold::to_device(queue, picked);
}

}  // namespace

MatchTable::MatchTable(std::size_t queries, std::size_t k)
    : k_{k}, ids_(queries * k), scores_(queries * k), counts_(queries) {}

void MatchTable::fill(bifold::Queue& queue, std::size_t first, const bifold::Matches& matches) {
  const std::size_t queries = matches.counts.size();
  bifold::download(queue, matches.ids, std::span{ids_}.subspan(first * k_, queries * k_));
  bifold::download(queue, matches.scores, std::span{scores_}.subspan(first * k_, queries * k_));
  bifold::download(queue, matches.counts, std::span{counts_}.subspan(first, queries));
}

bifold::Matches MatchTable::upload(bifold::Queue& queue,
                                   std::span<const std::size_t> queries) const {
  return {k_, upload_picked(queue, ids_, k_, queries), upload_picked(queue, scores_, k_, queries),
          upload_picked(queue, counts_, 1, queries)};
}

std::span<const std::uint32_t> MatchTable::ids(std::size_t query) const {
  return std::span{ids_}.subspan(query * k_, counts_[query]);
}

std::span<const float> MatchTable::scores(std::size_t query) const {
  return std::span{scores_}.subspan(query * k_, counts_[query]);
}

void MatchTable::write_csv(const std::filesystem::path& path) const {
  std::string text = "query,rank,neighbor,score\n";
  for (std::size_t query = 0; query < counts_.size(); ++query) {
    for (std::size_t rank = 0; rank < counts_[query]; ++rank) {
      append_cell(text, query, ',');
      append_cell(text, rank, ',');
      append_cell(text, ids(query)[rank], ',');
      append_cell(text, scores(query)[rank], '\n');
    }
  }
  formats::write_file(path, std::as_bytes(std::span{text}));
}

}  // namespace cli
