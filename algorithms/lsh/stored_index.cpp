// An index's file. docs/lsh.md has the format, which later releases must go on reading.

#include <bifold/lsh.hpp>
#include <bifold/transfer.hpp>

#include <algorithm>
#include <numeric>

#include "algorithms/lsh/tables.hpp"
#include "algorithms/stored/stored_file.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold {
namespace detail {
namespace {

constexpr FileFormat index_format{"index", 1};
constexpr std::size_t places_in_a_transfer = std::size_t{1} << 24U;

struct SavedSettings {
  std::uint64_t rows, seed;
  std::uint32_t family, tables, hashes_per_table, bucket_bits, reservoir_size;
  std::uint32_t insert_probes, query_probes;
  float reservoir_fraction;
};

static_assert(sizeof(SavedSettings) == 48);
static_assert(static_cast<int>(LshFamily::projections) == 1 &&
              static_cast<int>(LshFamily::custom) == 2);

LshSettings settings_in(const FileReader& file, const SavedSettings& saved) try {
  return settings_for(
      Checks{"it is damaged"}, static_cast<LshFamily>(saved.family), 0,
      {saved.tables, saved.hashes_per_table, saved.bucket_bits, saved.reservoir_size,
       saved.insert_probes, saved.query_probes, saved.reservoir_fraction, saved.seed});
} catch (const InvalidArgument& error) {
  file.refuse(error.what());
}

// A query's counts rely on each id being in a reservoir at most once.
void check_reservoirs(const FileReader& file, const LshShape& shape, std::size_t rows,
                      std::span<const std::uint32_t> sizes, std::span<const std::uint32_t> ids) {
  std::vector<std::uint32_t> sorted;
  for (const std::uint32_t size : sizes) {
    if (size > shape.reservoir_size || size > ids.size())
      file.refuse("it is damaged: a reservoir has too many ids");
    sorted.assign(ids.begin(), ids.begin() + size);
    std::ranges::sort(sorted);
    if ((size != 0 && sorted.back() >= rows) || std::ranges::adjacent_find(sorted) != sorted.end())
      file.refuse("it is damaged: a reservoir has an id twice, or one that is no row's");
    ids = ids.subspan(size);
  }
  if (!ids.empty() || !file.at_end())
    file.refuse("it is damaged: it goes on after the last reservoir");
}

}  // namespace
}  // namespace detail

void LshIndex::save(Queue& queue, const std::filesystem::path& path) const {
  const detail::Checks check{"LshIndex::save", queue};
  check.on_device({"the index", detail::SpanAccess::region(state_->sizes)});
  detail::Call call{check.call(), queue};
  const detail::LshShape& shape = state_->shape;
  const std::size_t room = shape.reservoir_size;
  const std::vector<std::uint32_t> sizes = to_host(queue, state_->sizes);
  std::vector<std::uint32_t> ids;
  detail::in_batches(sizes.size(), detail::places_in_a_transfer / room,
                     [&](std::size_t first, std::size_t count) {
                       const std::vector<std::uint32_t> places =
                           to_host(queue, state_->ids.subspan(first * room, count * room));
                       for (std::size_t i = 0; i < count; ++i)
                         std::ranges::copy(std::span{places}.subspan(i * room, sizes[first + i]),
                                           std::back_inserter(ids));
                     });

  const LshOptions& all = options();
  detail::FileWriter file;
  file.add(std::array{detail::SavedSettings{size(), all.seed, static_cast<std::uint32_t>(family()),
                                            shape.tables, shape.hashes_per_table, shape.bucket_bits,
                                            shape.reservoir_size, all.insert_probes,
                                            all.query_probes, all.reservoir_fraction}});
  file.add(sizes);
  file.add(ids);
  file.write(check.call(), path, detail::index_format);
  call.end();
}

LshIndex LshIndex::load(Queue& queue, const std::filesystem::path& path) {
  const detail::Checks check{"LshIndex::load", queue};
  detail::FileReader file{check.call(), path, detail::index_format};
  const auto saved = file.one<detail::SavedSettings>("the settings");
  const detail::LshSettings settings = detail::settings_in(file, saved);
  if (saved.bucket_bits != settings.shape.bucket_bits)
    file.refuse("it is damaged: it has more bucket bits than projections");
  if (saved.rows >= no_match) file.refuse("it is damaged: it has 2^32 - 1 rows or more");
  const auto sizes = file.list<std::uint32_t>("sizes", settings.shape.reservoirs);
  const auto ids = file.list<std::uint32_t>("ids");
  detail::check_reservoirs(file, settings.shape, saved.rows, sizes, ids);

  detail::Call call{check.call(), queue};
  LshIndex index =
      check.naming_the_call([&] { return LshIndex{queue, settings.family, 0, settings.options}; });
  index.state_->rows = saved.rows;
  upload(queue, sizes, index.state_->sizes);
  const std::size_t room = settings.shape.reservoir_size;
  std::span rest{ids};
  detail::in_batches(sizes.size(), detail::places_in_a_transfer / room,
                     [&](std::size_t first, std::size_t count) {
                       std::vector<std::uint32_t> places(count * room);
                       for (std::size_t i = 0; i < count; ++i) {
                         std::ranges::copy(rest.first(sizes[first + i]), &places[i * room]);
                         rest = rest.subspan(sizes[first + i]);
                       }
                       upload(queue, places, index.state_->ids.subspan(first * room, count * room));
                     });
  call.end();
  return index;
}

}  // namespace bifold
