#include "algorithm_cases.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "algorithm_peers.hpp"
#include "data.hpp"
#include "workload.hpp"

namespace bench {
namespace {

using peers::c64;
using peers::u32;
using peers::u64;
using peers::u8;
using Rows = std::vector<Row>;
using Ours = std::function<void(bf::Queue&)>;

/// `make` gives each value from random bits.
template <class Make>
auto drawn(std::size_t count, const Make& make) {
  const u64 seed = mixed(std::random_device{}());
  std::vector<decltype(make(seed))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = make(mixed(seed + i));
  return values;
}

template <class T>
std::vector<T> random_bits(std::size_t count) {
  return drawn(count, [](u64 bits) { return static_cast<T>(bits); });
}

/// 0 or 1, whose sums are exact in any order, so that the peers' can be checked too.
template <class T>
std::vector<T> zeros_and_ones(std::size_t count) {
  return drawn(count, [](u64 bits) { return static_cast<T>(bits & 1U); });
}

std::vector<u32> numbers_below(std::size_t count) {
  std::vector<u32> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

bool has_top_bit(u32 word) { return word >> 31U != 0; }

/// One case's arrays on the device, and what its outputs must hold.
class Trial {
 public:
  Trial(bf::Queue& queue, const Case& self) : queue_{&queue}, self_{&self} {}

  template <class T>
  bf::Span<const T> input(const std::vector<T>& values) {
    return bf::to_device(*queue_, values);
  }

  /// Of at least that capacity.
  template <class T>
  bf::Span<T> output(std::vector<T> wanted, std::size_t capacity = 0) {
    const bf::Span<T> span = bf::Buffer<T>{*queue_, std::max(capacity, wanted.size())};
    resets_.emplace_back([queue = queue_, span] { bf::fill(*queue, span, T{}); });
    checks_.emplace_back([queue = queue_, span, wanted = std::move(wanted)] {
      return bf::to_host(*queue, span.subspan(0, wanted.size())) == wanted;
    });
    return span;
  }

  bf::Span<u32> count(std::size_t wanted) { return output(std::vector{static_cast<u32>(wanted)}); }

  [[nodiscard]] Workload workload(Ours ours, Peers peers, std::size_t scratch_bytes) const {
    const bf::Span<u32> words = bf::Buffer<u32>{*queue_, 2 * self_->n};
    return {
        .ours = std::move(ours),
        .peers = std::move(peers),
        .reset =
            [this] {
              for (const Call& each : resets_) each();
            },
        .is_right =
            [this](bool) {
              return std::ranges::all_of(checks_, [](const auto& each) { return each(); });
            },
        .copy = [this,
                 words] { bf::copy(*queue_, words.subspan(0, self_->n), words.subspan(self_->n)); },
        .scratch_allowed = scratch_bytes};
  }

  /// `scratch` is in bytes for each element.
  Rows run(Ours ours, Peers peers, double scratch = 0.04) const {
    const auto bytes = static_cast<std::size_t>(scratch * static_cast<double>(self_->n));
    return measure(*queue_, *self_, workload(std::move(ours), std::move(peers), bytes));
  }

 private:
  bf::Queue* queue_;
  const Case* self_;
  std::vector<Call> resets_;
  std::vector<std::function<bool()>> checks_;
};

// Operators and expressions

Rows scan_affine(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  auto maps = drawn(self.n, [](u64 bits) { return std::bit_cast<bf::u32x2>(bits | 1U); });
  const auto in = trial.input(maps);
  std::partial_sum(maps.begin(), maps.end(), maps.begin(), [](bf::u32x2 f, bf::u32x2 g) {
    return bf::u32x2{f.x * g.x, (f.y * g.x) + g.y};
  });
  const auto out = trial.output(maps);
  const bf::Operator compose{"make_u32x2(a.x * b.x, a.y * b.x + b.y)"};
  return trial.run([&](bf::Queue& on) { bf::inclusive_scan(on, in, out, {compose}); },
                   peers::scan_affine(queue, in, out));
}

Rows reduce_interval(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto intervals = drawn(self.n, [](u64 bits) {
    return bf::f32x2{static_cast<float>(bits >> 32U), static_cast<float>(bits)};
  });
  const auto in = trial.input(intervals);
  const auto out = trial.output<bf::f32x2>({{std::ranges::min(intervals, {}, &bf::f32x2::x).x,
                                             std::ranges::max(intervals, {}, &bf::f32x2::y).y}});
  const bf::Operator cover{"make_f32x2(min(a.x, b.x), max(a.y, b.y))"};
  return trial.run([&](bf::Queue& on) { bf::reduce(on, in, out, {cover}); },
                   peers::reduce_interval(queue, in, out));
}

Rows scan_bytes(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto bytes = random_bits<u8>(self.n);
  std::vector<u32> sums(self.n);
  std::inclusive_scan(bytes.begin(), bytes.end(), sums.begin(), std::plus<u32>{}, 0U);
  const auto in = trial.input(bytes);
  const auto out = trial.output(sums);
  return trial.run([&](bf::Queue& on) { bf::inclusive_scan(on, in, out); },
                   peers::scan_bytes(queue, in, out));
}

Rows reduce_bytes(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto bytes = random_bits<u8>(self.n);
  const auto in = trial.input(bytes);
  const auto out = trial.output<u64>({std::accumulate(bytes.begin(), bytes.end(), u64{0})});
  return trial.run([&](bf::Queue& on) { bf::reduce(on, in, out); },
                   peers::reduce_bytes(queue, in, out));
}

Rows scan_condition(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  auto words = random_bits<u32>(self.n);
  const auto in = trial.input(words);
  std::transform_inclusive_scan(words.begin(), words.end(), words.begin(), std::plus<u32>{},
                                has_top_bit, 0U);
  const auto out = trial.output(words);
  return trial.run(
      [&](bf::Queue& on) { bf::transform_inclusive_scan(on, {"x >> 31", {{"x", in}}}, out); },
      peers::scan_condition(queue, in, out));
}

Rows count_condition(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  const auto in = trial.input(words);
  const auto out = trial.output<u32>({static_cast<u32>(std::ranges::count_if(words, has_top_bit))});
  return trial.run([&](bf::Queue& on) { bf::transform_reduce(on, {"x >> 31", {{"x", in}}}, out); },
                   peers::count_condition(queue, in, out));
}

Rows extreme(bf::Queue& queue, const Case& self, bool least) {
  Trial trial{queue, self};
  const auto values = random_bits<float>(self.n);
  const auto found = least ? std::ranges::min_element(values) : std::ranges::max_element(values);
  const auto in = trial.input(values);
  const auto out =
      trial.output<bf::Extreme<float>>({{static_cast<u64>(found - values.begin()), *found}});
  return trial.run(
      [&](bf::Queue& on) { least ? bf::argmin(on, in, out) : bf::argmax(on, in, out); },
      peers::extreme(queue, least, in, out));
}

Rows dot(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto left = zeros_and_ones<float>(self.n);
  const auto right = zeros_and_ones<float>(self.n);
  const auto x = trial.input(left);
  const auto y = trial.input(right);
  const auto out =
      trial.output<float>({std::inner_product(left.begin(), left.end(), right.begin(), 0.0F)});
  return trial.run([&](bf::Queue& on) { bf::dot(on, x, y, out); }, peers::dot(queue, x, y, out));
}

Rows norm(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto values = zeros_and_ones<float>(self.n);
  const float square = std::accumulate(values.begin(), values.end(), 0.0F);
  const auto x = trial.input(values);
  const auto out = trial.output<float>({square});
  Workload work =
      trial.workload([&](bf::Queue& on) { bf::norm(on, x, out); }, peers::norm(queue, x, out), 0);
  work.is_right = [&](bool ours) {
    return bf::to_host(queue, out).front() == (ours ? std::sqrt(square) : square);
  };
  return measure(queue, self, work);
}

template <class T>
Rows axpy(bf::Queue& queue, const Case& self, T a) {
  Trial trial{queue, self};
  const auto whole = [&](u64 bits) { return a * static_cast<decltype(std::abs(a))>(bits % 1000); };
  const auto left = drawn(self.n, whole);
  auto right = drawn(self.n, whole);
  const auto x = trial.input(left);
  const auto y = trial.input(right);
  std::ranges::transform(left, right, right.begin(), [&](T l, T r) { return (a * l) + r; });
  const auto out = trial.output(right);
  return trial.run(
      [&](bf::Queue& on) { bf::transform(on, {"a * x + y", {{"a", a}, {"x", x}, {"y", y}}}, out); },
      peers::axpy(queue, a, x, y, out));
}

Rows iota(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto out = trial.output(numbers_below(self.n));
  return trial.run([&](bf::Queue& on) { bf::iota(on, out); }, peers::iota(queue, out));
}

// Selections, of half the elements

enum class Selection { by_condition, by_flags, of_indices, partition };

Rows selection(bf::Queue& queue, const Case& self, Selection kind) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  std::vector<u8> marks(self.n);
  std::ranges::transform(words, marks.begin(), has_top_bit);
  std::vector<u32> wanted;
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

// Runs and segments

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
  Workload work = trial.workload(
      [&](bf::Queue& on) {
        WithValues ? bf::segmented_sort_by_key(on, keys, values, offsets)
                   : bf::segmented_sort(on, keys, offsets);
      },
      peers::segmented_sort(queue, their_keys, their_values, offsets, keys, values),
      (2 * (keys.size_bytes() + values.size_bytes())) + (16 * self.n));
  work.reset = [&] {
    bf::copy(queue, unsorted, keys);
    bf::iota(queue, values);
  };
  work.consumes_input = true;
  return measure(queue, self, work);
}

// Indices

Rows argsort(bf::Queue& queue, const Case& self) {
  Trial trial{queue, self};
  const auto words = random_bits<u32>(self.n);
  const auto keys = trial.input(words);
  const auto order = trial.output(sorted_within(words, {0, static_cast<u32>(self.n)}).second);
  return trial.run([&](bf::Queue& on) { bf::argsort(on, keys, order); },
                   peers::argsort(queue, keys, order), 12.8);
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

template <class Choice>
Case with(std::string name, Rows (*run)(bf::Queue&, const Case&, Choice),
          std::type_identity_t<Choice> choice) {
  return {std::move(name), 0,
          [=](bf::Queue& queue, const Case& self) { return run(queue, self, choice); }};
}

void add_segmented_cases(std::vector<Case>& cases) {
  using Run = Rows (*)(bf::Queue&, const Case&, const Segments&);
  using Layout = std::pair<const char*, Lengths>;
  const Layout few{"_short", [](u64 bits) { return 1 + (bits % 16); }};
  const Layout even{"_64", [](u64) { return u64{64}; }};
  const Layout many{"_long", [](u64 bits) { return 1 + (bits % 4096); }};
  const Layout power_law{"_mixed",
                         [](u64 bits) { return 1'000'000'000 / (10'000 + (bits % 999'990'001)); }};
  const auto add = [&](const std::string& name, Run run, std::initializer_list<Layout> layouts) {
    for (const Layout& layout : layouts) {
      cases.push_back({name + layout.first, 0, [=](bf::Queue& queue, const Case& self) {
                         return run(queue, self, {self.n, layout.second});
                       }});
    }
  };
  add("unique", unique, {few, many});
  add("run_lengths", run_lengths, {few, many});
  add("reduce_by_key_u32", reduce_by_key<u32>, {few, many, power_law});
  add("reduce_by_key_f32", reduce_by_key<float>, {few, many, power_law});
  add("scan_by_key_u32", scan_by_key<u32>, {few, many});
  add("scan_by_key_f32", scan_by_key<float>, {few, many, power_law});
  add("segmented_reduce_u32", segmented_reduce<u32>, {even, many, power_law});
  add("segmented_reduce_f32", segmented_reduce<float>, {even, many});
  add("segmented_sort", segmented_sort<false>, {even, many, power_law});
  add("segmented_sort_pairs", segmented_sort<true>, {even, power_law});
}

}  // namespace

std::vector<Case> algorithm_cases(const bf::DeviceInfo& device) {
  std::vector<Case> cases{{"scan_affine", 0, scan_affine},
                          {"reduce_interval", 0, reduce_interval},
                          {"scan_u8_u32", 0, scan_bytes},
                          {"reduce_u8_u64", 0, reduce_bytes},
                          {"transform_scan", 0, scan_condition},
                          {"transform_reduce", 0, count_condition},
                          with("argmin_f32", extreme, true),
                          with("argmax_f32", extreme, false),
                          {"dot_f32", 0, dot},
                          {"norm_f32", 0, norm},
                          with("axpy_f32", axpy<float>, 3)};
  if (device.fp64) cases.push_back(with("axpy_c64", axpy<c64>, {3, -2}));
  cases.insert(cases.end(), {{"iota", 0, iota},
                             with("select_u32", selection, Selection::by_condition),
                             with("select_flagged", selection, Selection::by_flags),
                             with("select_indices", selection, Selection::of_indices),
                             with("partition_u32", selection, Selection::partition),
                             {"argsort_u32", 0, argsort},
                             {"histogram_u8", 0, histogram_of_bytes},
                             {"histogram_f32", 0, histogram_of_floats},
                             with("lower_bound", bound, true),
                             with("upper_bound", bound, false),
                             with("gather", permutation, Move::gather),
                             with("scatter", permutation, Move::scatter),
                             with("scatter_distinct", permutation, Move::scatter_distinct)});
  add_segmented_cases(cases);
  return cases;
}

}  // namespace bench
