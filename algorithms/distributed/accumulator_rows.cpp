// Adds up the ranks' accumulators, as the rows of accumulator_rows.kernel.

#include "algorithms/distributed/accumulator_rows.hpp"

#include <bifold/detail/distributed.hpp>

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "algorithms/distributed/all_to_all.hpp"
#include "algorithms/exact/cells.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {
namespace {

// As in the kernel.
constexpr std::size_t further_rows = 3;
struct AccumulatorRow {
  std::uint32_t number;
  std::uint32_t is_split;
  std::uint32_t follows_split;
};

/// The bits of the greatest magnitude in each row. Waits.
std::vector<std::uint64_t> row_widths(Queue& queue, const InternalProgram& program,
                                      const SumCells& cells) {
  std::vector<std::uint32_t> widths(cells.range.planes + further_rows);
  const Scratch on_device{queue, widths.size(), sizeof(std::uint32_t)};
  fill(queue, on_device.region(), bytes_of(std::uint32_t{0}));
  run(queue, program.kernel("measure_rows"), cells.count, memory_of(cells), shape_of(cells),
      on_device.region(), LocalArgument{widths.size(), sizeof(std::uint32_t)});
  download(queue, on_device.region(), std::as_writable_bytes(std::span{widths}));
  return {widths.begin(), widths.end()};
}

std::vector<AccumulatorRow> rows_to_send(const std::vector<std::uint64_t>& widths,
                                         std::size_t ranks) {
  // A row's own sum stays under 2^62, which leaves room for the upper halves from the row before.
  const auto widest_whole = static_cast<std::uint64_t>(62 - std::bit_width(ranks));
  std::vector<AccumulatorRow> rows;
  bool follows_split = false;
  for (std::uint32_t row = 0; row < widths.size(); ++row) {
    const bool is_split = widths[row] > widest_whole;
    if (widths[row] != 0 || follows_split)
      rows.push_back({row, is_split ? 1U : 0U, follows_split ? 1U : 0U});
    follows_split = is_split;
  }
  return rows;
}

/// Adds up the ranks' `entries` in place, a chunk at a time.
void sum_entries(const Checks& name, Queue& queue, Collective& collective,
                 std::span<std::byte> staging, const Region& entries) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  const Network::Words room{reinterpret_cast<std::uint64_t*>(staging.data()),
                            staging.size() / sizeof(std::uint64_t)};
  for (std::size_t first = 0; first < entries.count; first += room.size()) {
    const Network::Words words = room.first(std::min(room.size(), entries.count - first));
    const Region chunk = slice(entries, first, words.size());
    attempt_as(name, collective, [&] { download(queue, chunk, std::as_writable_bytes(words)); });
    collective.network().sum(words);
    attempt_as(name, collective, [&] { upload(queue, std::as_bytes(words), chunk); });
  }
}

void add_up_cells(const Checks& name, Queue& queue, Collective& collective, const Type& term,
                  const SumCells& cells) {
  const auto program = [&]() -> const InternalProgram& {
    return internal_program(queue, AccumulatorRowsVariant{term.size});
  };
  std::vector<std::uint64_t> widths(cells.range.planes + further_rows);
  attempt_as(name, collective, [&] { widths = row_widths(queue, program(), cells); });
  collective.network().maximize(widths);
  const std::vector<AccumulatorRow> rows = rows_to_send(widths, collective.size());

  std::optional<Scratch> listed;
  std::optional<Scratch> entries;
  std::span<std::byte> staging;
  const auto launch = [&](std::string_view kernel) {
    run(queue, program().kernel(kernel), cells.count, memory_of(cells), shape_of(cells),
        listed->region(), static_cast<std::uint32_t>(rows.size()), entries->region());
  };
  attempt_as(name, collective, [&] {
    if (rows.empty()) return;
    staging = staging_for(queue, collective);
    listed.emplace(queue, rows.size(), sizeof(AccumulatorRow));
    entries.emplace(queue, rows.size() * cells.count, sizeof(std::int64_t));
    upload(queue, std::as_bytes(std::span{rows}), listed->region());
    launch("pack_rows");
  });
  collective.agree(name.call());
  if (!entries) return;

  sum_entries(name, queue, collective, staging, entries->region());
  // No rank writes to its cells until it is known that all have the true sums.
  attempt_as(name, collective, [&] { queue.finish(); });
  collective.agree(name.call());
  attempt_as(name, collective, [&] { launch("unpack_rows"); });
  collective.agree(name.call());
}

}  // namespace

void all_reduce_across(Queue& queue, Collective& collective, const Type& term,
                       const SumCells& cells) {
  constexpr std::string_view call = "mpi::all_reduce";
  Call recorded{call, queue};
  collective.attempt([&] { Checks{call, queue}.on_device({"the accumulator", memory_of(cells)}); });
  collective.agree(
      call, cat(term.size, " ", cells.count, " ", cells.range.largest, " ", cells.range.unit));
  if (collective.size() > 1 && cells.count != 0)
    add_up_cells(Checks{call}, queue, collective, term, cells);
  recorded.end();
}

}  // namespace bifold::detail
