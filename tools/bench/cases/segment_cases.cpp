#include <array>
#include <utility>

#include "algorithm_cases.hpp"
#include "trial.hpp"

namespace bench {
namespace {

/// A segment's length, from random bits.
using Lengths = u64 (*)(u64);

struct Segments {
  Segments(std::size_t n, Lengths length_of) {
    for (u64 seed = mixed(std::random_device{}()); keys.size() < n; ++seed) {
      run_keys.push_back(static_cast<u32>(seed));
      keys.resize(std::min(n, keys.size() + length_of(mixed(seed))), run_keys.back());
      lengths.push_back(static_cast<u32>(keys.size()) - offsets.back());
      offsets.push_back(static_cast<u32>(keys.size()));
    }
  }

  template <class T>
  [[nodiscard]] std::vector<T> scanned(std::vector<T> values) const {
    for (std::size_t i = 1; i < keys.size(); ++i)
      values[i] += keys[i] == keys[i - 1] ? values[i - 1] : 0;
    return values;
  }

  template <class T>
  [[nodiscard]] std::vector<T> sums(const std::vector<T>& values) const {
    const std::vector<T> running = scanned(values);
    std::vector<T> last(lengths.size());
    for (std::size_t s = 0; s < last.size(); ++s) last[s] = running[offsets[s + 1] - 1];
    return last;
  }

  std::vector<u32> keys;
  std::vector<u32> run_keys;
  std::vector<u32> lengths;
  std::vector<u32> offsets{0};
};

constexpr double offsets_scratch = 4.4;

Rows unique(bf::Queue& queue, const Case& self, const Segments& runs) {
  Trial trial{queue, self};
  const auto keys = trial.input(runs.keys);
  const auto out = trial.output(runs.run_keys, self.n);
  const auto count = trial.count(runs.run_keys.size());
  return trial.run([&](bf::Queue& on) { bf::unique(on, keys, out, count); },
                   peers::unique(queue, keys, out, count), 0.26);
}

Rows run_lengths(bf::Queue& queue, const Case& self, const Segments& runs) {
  Trial trial{queue, self};
  const auto keys = trial.input(runs.keys);
  const auto out = trial.output(runs.run_keys, self.n);
  const auto lengths = trial.output(runs.lengths, self.n);
  const auto count = trial.count(runs.run_keys.size());
  return trial.run([&](bf::Queue& on) { bf::run_lengths(on, keys, out, lengths, count); },
                   peers::run_lengths(queue, keys, out, lengths, count), offsets_scratch);
}

template <class T>
Rows reduce_by_key(bf::Queue& queue, const Case& self, const Segments& runs) {
  Trial trial{queue, self};
  const auto terms = zeros_and_ones<T>(self.n);
  const auto keys = trial.input(runs.keys);
  const auto values = trial.input(terms);
  const auto out = trial.output(runs.run_keys, self.n);
  const auto sums = trial.output(runs.sums(terms), self.n);
  const auto count = trial.count(runs.run_keys.size());
  return trial.run([&](bf::Queue& on) { bf::reduce_by_key(on, keys, values, out, sums, count); },
                   peers::Sums<T>::reduce_by_key(queue, keys, values, out, sums, count),
                   offsets_scratch);
}

template <class T>
Rows scan_by_key(bf::Queue& queue, const Case& self, const Segments& runs) {
  Trial trial{queue, self};
  const auto terms = zeros_and_ones<T>(self.n);
  const auto keys = trial.input(runs.keys);
  const auto values = trial.input(terms);
  const auto out = trial.output(runs.scanned(terms));
  return trial.run([&](bf::Queue& on) { bf::inclusive_scan_by_key(on, keys, values, out); },
                   peers::Sums<T>::scan_by_key(queue, keys, values, out), offsets_scratch);
}

template <class T>
Rows segmented_reduce(bf::Queue& queue, const Case& self, const Segments& segments) {
  Trial trial{queue, self};
  const auto terms = zeros_and_ones<T>(self.n);
  const auto values = trial.input(terms);
  const auto offsets = trial.input(segments.offsets);
  const auto sums = trial.output(segments.sums(terms));
  return trial.run([&](bf::Queue& on) { bf::segmented_reduce(on, values, offsets, sums); },
                   peers::Sums<T>::segmented_reduce(queue, values, offsets, sums), 0.08);
}

/// The keys in stable order within each segment, and where each came from.
std::pair<std::vector<u32>, std::vector<u32>> sorted_within(std::vector<u32> keys,
                                                            const std::vector<u32>& offsets) {
  std::vector<u32> sources = numbers_below(keys.size());
  std::vector<u64> both(keys.size());
  std::ranges::transform(keys, sources, both.begin(),
                         [](u64 key, u32 i) { return (key << 32U) | i; });
  for (std::size_t s = 1; s < offsets.size(); ++s) {
    bf::host::sort(std::span{both}.subspan(offsets[s - 1], offsets[s] - offsets[s - 1]));
  }
  std::ranges::transform(both, keys.begin(),
                         [](u64 each) { return static_cast<u32>(each >> 32U); });
  std::ranges::transform(both, sources.begin(), [](u64 each) { return static_cast<u32>(each); });
  return {std::move(keys), std::move(sources)};
}

// Bifold sorts in place, and its peer into a second array.
template <bool WithValues>
Rows segmented_sort(bf::Queue& queue, const Case& self, const Segments& segments) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  auto [sorted, sources] = sorted_within(words, segments.offsets);
  if (!WithValues) sources.clear();
  const auto unsorted = trial.input(words);
  const auto offsets = trial.input(segments.offsets);
  const auto keys = trial.output(sorted);
  const auto values = trial.output(sources);
  const bf::Span<u32> their_keys = bf::to_device(queue, words);
  const bf::Span<u32> their_values = bf::to_device(queue, numbers_below(sources.size()));
  const std::size_t bytes = keys.size_bytes() + values.size_bytes();
  Workload work = trial.workload(
      [&](bf::Queue& on) {
        WithValues ? bf::segmented_sort_by_key(on, keys, values, offsets)
                   : bf::segmented_sort(on, keys, offsets);
      },
      peers::segmented_sort(queue, keys, values, offsets, their_keys, their_values),
      queue.device().info().kind == bf::DeviceKind::cpu ? (2 * bytes) + (16 * self.n)
                                                        : bytes / 10 * 11);
  work.reset = [&] {
    bf::copy(queue, unsorted, keys);
    bf::iota(queue, values);
  };
  for (Peer& peer : work.peers) {
    peer.give_output = [&] {
      bf::copy(queue, their_keys, keys);
      bf::copy(queue, their_values, values);
    };
  }
  work.consumes_input = true;
  return measure(queue, self, work);
}

Rows argsort(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  const auto keys = trial.input(words);
  const auto order = trial.output(sorted_within(words, {0, static_cast<u32>(self.n)}).second);
  return trial.run([&](bf::Queue& on) { bf::argsort(on, keys, order); },
                   peers::argsort(queue, keys, order), 12.8);
}

}  // namespace

std::vector<Case> segment_cases() {
  std::vector<Case> cases{{"argsort_u32", 0, argsort}};
  using BySegment = Rows (*)(bf::Queue&, const Case&, const Segments&);
  using Layout = std::pair<const char*, Lengths>;
  const Layout few{"_short", [](u64 bits) { return 1 + (bits % 16); }};
  const Layout even{"_64", [](u64) { return u64{64}; }};
  const Layout many{"_long", [](u64 bits) { return 1 + (bits % 4096); }};
  const Layout power_law{"_mixed",
                         [](u64 bits) { return 1'000'000'000 / (10'000 + (bits % 999'990'001)); }};
  const std::array of_runs{few, many, power_law};
  const std::array of_segments{even, many, power_law};
  const auto add = [&](const std::string& name, BySegment run,
                       const std::array<Layout, 3>& layouts) {
    for (const Layout& layout : layouts) {
      cases.push_back({name + layout.first, 0, [=](bf::Queue& queue, const Case& self) {
                         return run(queue, self, {self.n, layout.second});
                       }});
    }
  };
  add("unique", unique, of_runs);
  add("run_lengths", run_lengths, of_runs);
  add("reduce_by_key_u32", reduce_by_key<u32>, of_runs);
  add("reduce_by_key_f32", reduce_by_key<float>, of_runs);
  add("scan_by_key_u32", scan_by_key<u32>, of_runs);
  add("scan_by_key_f32", scan_by_key<float>, of_runs);
  add("segmented_reduce_u32", segmented_reduce<u32>, of_segments);
  add("segmented_reduce_f32", segmented_reduce<float>, of_segments);
  add("segmented_sort", segmented_sort<false>, of_segments);
  add("segmented_sort_pairs", segmented_sort<true>, of_segments);
  return cases;
}

}  // namespace bench
