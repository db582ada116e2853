#include <iterator>

#include "algorithm_cases.hpp"
#include "trial.hpp"

namespace bench {
namespace {

// Selections, of half the elements

enum class Selection { by_condition, by_flags, of_indices, partition };

Rows selection(bf::Queue& queue, const Case& self, Selection kind) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  std::vector<u8> marks(self.n);
  std::ranges::transform(words, marks.begin(), has_top_bit);
  std::vector<u32> wanted;
  wanted.reserve(self.n);
  for (u32 i = 0; i < self.n; ++i) {
    if (marks[i] != 0) wanted.push_back(kind == Selection::of_indices ? i : words[i]);
  }
  const auto count = trial.count(wanted.size());
  if (kind == Selection::partition)
    std::ranges::remove_copy_if(words, std::back_inserter(wanted), has_top_bit);
  const auto in = trial.input(words);
  const auto flags = trial.input(marks);
  const auto out = trial.output(wanted, self.n);

  constexpr double scratch = 0.26;
  switch (kind) {
    case Selection::by_flags:
      return trial.run([&](bf::Queue& on) { bf::select(on, in, flags, out, count); },
                       peers::select_flagged(queue, in, flags, out, count), scratch);
    case Selection::of_indices:
      return trial.run(
          [&](bf::Queue& on) { bf::select_indices(on, {"x >> 31", {{"x", in}}}, out, count); },
          peers::select_indices(queue, in, out, count), scratch);
    case Selection::partition:
      return trial.run([&](bf::Queue& on) { bf::partition(on, in, "x >> 31", out, count); },
                       peers::partition(queue, in, out, count), scratch);
    default:
      return trial.run([&](bf::Queue& on) { bf::select(on, in, "x >> 31", out, count); },
                       peers::select(queue, in, out, count), scratch);
  }
}

Rows histogram_of_bytes(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto bytes = random_bits<u8>(self.n);
  std::vector<u32> wanted(256);
  for (const u8 byte : bytes) ++wanted[byte];
  const auto in = trial.input(bytes);
  const auto counts = trial.output(wanted);
  return trial.run([&](bf::Queue& on) { bf::histogram(on, in, counts); },
                   peers::histogram(queue, in, counts));
}

Rows histogram_of_floats(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto values =
      drawn(self.n, [](u64 bits) { return static_cast<float>(bits >> 40U) * 0x1p-24F; });
  std::vector<u32> wanted(256);
  for (const float value : values) ++wanted[static_cast<std::size_t>(value * 256)];
  const auto in = trial.input(values);
  const auto counts = trial.output(wanted);
  return trial.run([&](bf::Queue& on) { bf::histogram(on, in, counts, 0, 1); },
                   peers::histogram(queue, in, counts));
}

// Each value is in the table twice, so the host needs no search.
Rows bound(bf::Queue& queue, const Case& self, bool lower) {
  Trial trial{queue, self};
  std::vector<u32> table = numbers_below(self.n);
  for (u32& each : table) each /= 2;
  auto wanted = drawn(self.n, [&](u64 bits) { return static_cast<u32>(bits % (self.n / 2)); });
  const auto sorted = trial.input(table);
  const auto values = trial.input(wanted);
  for (u32& each : wanted) each = 2 * (lower ? each : each + 1);
  const auto out = trial.output(wanted);
  return trial.run(
      [&](bf::Queue& on) {
        lower ? bf::lower_bound(on, sorted, values, out) : bf::upper_bound(on, sorted, values, out);
      },
      peers::bound(queue, lower, sorted, values, out));
}

enum class Move { gather, scatter, scatter_distinct };

Rows permutation(bf::Queue& queue, const Case& self, Move move) {
  Trial trial{queue, self};
  std::vector<u32> places = numbers_below(self.n);
  std::ranges::shuffle(places, std::mt19937_64{std::random_device{}()});
  const auto packed = random_bits<u32>(self.n);
  std::vector<u32> spread(self.n);
  for (std::size_t i = 0; i < self.n; ++i) spread[places[i]] = packed[i];
  const auto indices = trial.input(places);
  const auto in = trial.input(move == Move::gather ? spread : packed);
  const auto out = trial.output(move == Move::gather ? packed : spread);
  if (move == Move::gather) {
    return trial.run([&](bf::Queue& on) { bf::gather(on, in, indices, out); },
                     peers::gather(queue, in, indices, out));
  }
  return trial.run(
      [&](bf::Queue& on) { bf::scatter(on, in, indices, out, {move == Move::scatter_distinct}); },
      peers::scatter(queue, in, indices, out), 4.3);
}

}  // namespace

Rows select_case(bf::Queue& queue, const Case& self) {
  return selection(queue, self, Selection::by_condition);
}

std::vector<Case> index_cases() {
  return {with("select_flagged", selection, Selection::by_flags),
          with("select_indices", selection, Selection::of_indices),
          with("partition_u32", selection, Selection::partition),

          {"histogram_u8", 0, histogram_of_bytes},
          {"histogram_f32", 0, histogram_of_floats},
          with("lower_bound", bound, true),
          with("upper_bound", bound, false),
          with("gather", permutation, Move::gather),
          with("scatter", permutation, Move::scatter),
          with("scatter_distinct", permutation, Move::scatter_distinct)};
}

}  // namespace bench
