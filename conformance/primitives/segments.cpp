#include "affine.hpp"
#include "harness/generator.hpp"
#include "harness/reference.hpp"
#include "layouts.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/segments");

// Elements that belong to no segment.
constexpr u32 leading = 3;
constexpr u32 outside = leading + 2;

template <class Offset>
bf::Buffer<Offset> offsets_on_device(bf::Queue& queue, const Layout& layout) {
  return bf::to_device(queue, tabulated(layout.size(), [&](std::size_t i) {
                         return static_cast<Offset>(std::uint64_t{layout[i]} + leading);
                       }));
}

template <class Offset, class T, class Total>
void check_segment_totals(bf::Queue& queue, const Layout& layout, const std::vector<T>& values,
                          const bf::ReduceOptions<T>& options, const Total& total_of) {
  INFO((layout.size() - 1), " segments in ", layout.back(), " elements");
  Fenced<T> input{queue, values, 1};
  Fenced<T> results{queue, random_values<T>(layout.size() - 1), 1};
  bf::segmented_reduce(queue, input, offsets_on_device<Offset>(queue, layout), results, options);
  check_result(results.read(), tabulated(layout.size() - 1, [&](std::size_t s) {
                 return total_of(part_of(values, layout[s] + leading, layout[s + 1] + leading));
               }));
}

TEST_CASE("a segment's float sum has the bits of reduce on that segment") {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    for (const std::optional<f32> initial : {std::optional<f32>{}, std::optional{0.3F}}) {
      check_segment_totals<i32, f32>(
          queue, layout, random_values<f32>(layout.back() + outside), {.initial = initial},
          [&](const std::vector<f32>& own) { return prefixes(own, bf::Op::sum, initial).back(); });
    }
  }
}

TEST_CASE("segments take a user's operator and 64-bit offsets") {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    check_segment_totals<u64>(queue, layout, random_maps(layout.back() + outside), {composition()},
                              [](const std::vector<Affine>& own) {
                                return prefixes_by(own, then, {}, Affine{}, false).back();
                              });
  }
}

TEST_CASE("segments of a short input keep their order whether they are few or many") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({9000, 32'763, 32'764, 131'067, 131'068})) {
    for (const u32 segments : {256U, 257U}) {
      Layout layout =
          tabulated(segments, [](std::size_t i) { return static_cast<u32>(i * i / 8); });
      layout.push_back(static_cast<u32>(size));
      check_segment_totals<u32, f32>(
          queue, layout, random_values<f32>(size + outside), {},
          [](const std::vector<f32>& own) { return prefixes(own, bf::Op::sum, {}).back(); });
    }
  }
}

TEST_CASE("[large] long segments keep their order among millions") {
  bf::Queue queue{device()};
  // Around one chunk, and around the 256 chunks whose totals a warp takes at once.
  constexpr u32 chunk = 4096;
  Layout layout = power_law_layout(300'000);
  for (const u32 length : {chunk - 1, chunk, chunk + 1, 256 * chunk, (771 * chunk) + 1057})
    layout.push_back(layout.back() + length);
  check_segment_totals<u32, f32>(
      queue, layout, random_values<f32>(layout.back() + outside), {},
      [](const std::vector<f32>& own) { return prefixes(own, bf::Op::sum, {}).back(); });
}

template <class Key, class Value>
void check_segment_sorts(bf::Queue& queue, const Layout& layout, const std::vector<Key>& keys,
                         const bf::SortOptions& options = {}) {
  INFO((layout.size() - 1), " segments in ", layout.back(), " elements");
  std::vector<u32> order = indices(keys.size());
  for (std::size_t s = 0; s + 1 < layout.size(); ++s) {
    const u32 begin = layout[s] + leading;
    u32 place = begin;
    for (const u32 source : sorted_order(part_of(keys, begin, layout[s + 1] + leading), options)) {
      order[place++] = begin + source;
    }
  }
  Fenced<Key> key_span{queue, keys, 1};
  if constexpr (std::is_void_v<Value>) {
    bf::segmented_sort(queue, key_span, offsets_on_device<u32>(queue, layout), options);
  } else {
    const std::vector<Value> values = random_values<Value>(keys.size());
    Fenced<Value> value_span{queue, values, 3};
    bf::segmented_sort_by_key(queue, key_span, value_span, offsets_on_device<i64>(queue, layout),
                              options);
    check_result(value_span.read(), gathered(values, order));
  }
  check_bits(key_span.read(), gathered(keys, order));
}

/// Many ties, among them the keys that a short segment is padded with.
template <class Key>
std::vector<Key> tied_keys(std::size_t size) {
  using Limits = std::numeric_limits<Key>;
  std::vector<Key> few = random_keys<Key>(20);
  few.insert(few.end(), {Limits::max(), Limits::lowest(), Key{0}, static_cast<Key>(-1) * Key{0},
                         Limits::quiet_NaN(), std::bit_cast<Key>(~BitsOf<Key>{0})});
  const std::vector<u8> picks = random_values<u8>(size);
  return tabulated(size, [&](std::size_t i) { return few[picks[i] % few.size()]; });
}

TEST_CASE_TEMPLATE("each segment's keys are sorted and the others stay", Key, i32, u64, f32) {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    check_segment_sorts<Key, void>(queue, layout, random_keys<Key>(layout.back() + outside));
    check_segment_sorts<Key, void>(queue, layout, tied_keys<Key>(layout.back() + outside),
                                   {.order = bf::Order::descending});
  }
}

TEST_CASE("a segmented sort is stable in both directions and over any bit range") {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    const std::size_t size = layout.back() + outside;
    check_segment_sorts<i32, u32>(queue, layout, tied_keys<i32>(size));
    check_segment_sorts<i32, u32>(queue, layout, random_keys<i32>(size),
                                  {bf::Order::descending, 27, 32});
    check_segment_sorts<i32, void>(queue, layout, random_keys<i32>(size),
                                   {.begin_bit = 3, .end_bit = 14});
    check_segment_sorts<i32, void>(queue, layout, random_keys<i32>(size),
                                   {.begin_bit = 3, .end_bit = 3});
    check_segment_sorts<f64, Record<12>>(queue, layout, tied_keys<f64>(size),
                                         {.order = bf::Order::descending});
  }
}

TEST_CASE("long segments sort alike on their own and among many empty ones") {
  bf::Queue queue{device()};
  Layout layout{0};
  for (const u32 length : {0U, 1U, 2U, 257U, 2048U, 2049U, 0U, 6144U, 6145U, 1U}) {
    if (layout.back() + length <= max_size()) layout.push_back(layout.back() + length);
  }
  for (const std::size_t offsets : {layout.size(), std::size_t{2000}}) {
    layout.resize(offsets, layout.back());
    check_segment_sorts<i32, u32>(queue, layout, tied_keys<i32>(layout.back() + outside));
  }
}

TEST_CASE("[large] segments of every length sort among millions") {
  bf::Queue queue{device()};
  const Layout layout = power_law_layout(3'000'001);
  check_segment_sorts<i32, u32>(queue, layout, random_keys<i32>(layout.back() + outside));
}

TEST_CASE("offsets that fall or pass the end raise a fault and reach nothing outside") {
  bf::Queue queue{device()};
  const auto size = static_cast<i32>(std::min<std::size_t>(max_size(), 40'000));
  // The last is the whole span many times over.
  const auto zigzag = tabulated(200, [&](std::size_t i) { return i % 2 == 0 ? 0 : size; });
  const std::vector<std::pair<std::vector<i32>, u64>> cases{
      {{0, 5, 4, 9}, 1}, {{0, 5, 9, size + 1}, 2}, {{-1, 5}, 0}, {zigzag, 1}};
  const std::string cause = ": a segment ends before its start, or past the last element";
  for (const auto& [wrong, segment] : cases) {
    const bf::Buffer<i32> offsets = bf::to_device(queue, wrong);
    Fenced<f32> data{queue, random_values<f32>(static_cast<std::size_t>(size)), 40};
    Fenced<f32> results{queue, std::vector<f32>(wrong.size() - 1), 40};
    CHECK_FAULT(queue, "segmented_reduce" + cause, segment,
                bf::segmented_reduce(queue, data, offsets, results));
    CHECK_FAULT(queue, "segmented_sort" + cause, segment, bf::segmented_sort(queue, data, offsets));
    // Keys in few bins overfill one, if they change after they were counted.
    Fenced<f32> tied{queue, tied_keys<f32>(static_cast<std::size_t>(size)), 40};
    CHECK_FAULT(queue, "segmented_sort" + cause, segment, bf::segmented_sort(queue, tied, offsets));
    CHECK_EQ(tied.read().size(), tied.span().size());
    CHECK_EQ(data.read().size() + results.read().size(), data.span().size() + wrong.size() - 1);
  }
}

template <class T>
std::vector<T> ascending(std::vector<T> values) {
  std::ranges::sort(values);
  return values;
}

/// Segments of `length` that start again from near 0 after each `count` of them, `laps` times.
std::vector<i64> lapping_offsets(std::size_t length, std::size_t count, std::size_t laps) {
  return tabulated((count + 1) * laps, [&](std::size_t i) {
    return static_cast<i64>((i % (count + 1) * length) + (i / (count + 1) % 7));
  });
}

TEST_CASE("a segmented sort loses no key or value to bad offsets") {
  bf::Queue queue{device()};
  const std::size_t size = std::clamp<std::size_t>(max_size(), 100, 40'000);
  const auto end = static_cast<i64>(size);
  std::vector<std::vector<i64>> cases{{end / 2, 0, end},
                                      {0, end, end / 2},
                                      {end, end / 3, end / 2, 0},
                                      {9, end + 1, 2, end - 9},
                                      {0, end / 2, -1, end / 4, end}};
  // In a long lap, most segments are far from the offset that falls.
  for (const std::size_t length : {5U, 60U, 700U, 9000U})
    if (length + 7 <= size) cases.push_back(lapping_offsets(length, (size - 7) / length, 9));

  const std::vector<i32> keys = random_keys<i32>(size);
  for (const std::vector<i64>& wrong : cases) {
    INFO(wrong.size(), " offsets from ", wrong.front(), " to ", wrong.back());
    u64 first_bad = 0;
    while (wrong[first_bad] <= wrong[first_bad + 1] && wrong[first_bad + 1] <= end) ++first_bad;
    const std::string cause = ": a segment ends before its start, or past the last element";

    Fenced<i32> paired{queue, keys, 1};
    Fenced<u32> values{queue, indices(size), 3};
    CHECK_FAULT(queue, "segmented_sort_by_key" + cause, first_bad,
                bf::segmented_sort_by_key(queue, paired, values, bf::to_device(queue, wrong)));
    const std::vector<u32> sources = values.read();
    REQUIRE(ascending(sources) == indices(size));
    check_bits(paired.read(), gathered(keys, sources));

    Fenced<i32> alone{queue, keys, 1};
    const auto narrow =
        tabulated(wrong.size(), [&](std::size_t i) { return static_cast<u32>(wrong[i]); });
    CHECK_FAULT(queue, "segmented_sort" + cause, first_bad,
                bf::segmented_sort(queue, alone, bf::to_device(queue, narrow)));
    check_bits(ascending(alone.read()), ascending(keys));
  }
}

TEST_CASE("segments need one more offset than there are of them") {
  bf::Queue queue{device()};
  bf::Buffer<u32> data{queue, 9};
  CHECK_REFUSED(
      bf::InvalidArgument,
      "segmented_reduce: the offset span holds 3 elements, but 3 results need 4",
      bf::segmented_reduce(queue, data.subspan(0, 3), data.subspan(3, 3), data.subspan(6)));
  CHECK_REFUSED(bf::InvalidArgument, "segmented_sort: the key span and the offset span overlap",
                bf::segmented_sort(queue, data, data.subspan(7)));

  bf::Buffer<f32> sums = bf::to_device(queue, std::vector{7.0F});
  bf::segmented_reduce(queue, bf::Span<f32>{}, bf::Span<i32>{}, sums.subspan(1));
  const bf::Buffer<i32> zeros = bf::to_device(queue, std::vector{0, 0});
  bf::segmented_sort(queue, bf::Span<f32>{}, zeros);
  bf::segmented_reduce(queue, bf::Span<f32>{}, zeros, sums);
  check_bits(bf::to_host(queue, sums), {0});
}

TEST_CASE("[random] segments are summed and sorted as if they stood alone") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = generator.size(200'000);
    const Layout layout = random_layout(size, static_cast<u32>(generator.size(20'000) + 1));
    const std::optional<f32> initial = generator.maybe(0.3F);
    check_segment_totals<i32, f32>(
        queue, layout, random_values<f32>(size + outside, generator.bits()), {.initial = initial},
        [&](const std::vector<f32>& own) { return prefixes(own, bf::Op::sum, initial).back(); });
    const std::vector<u32> keys = generator.keys<u32>(size + outside);
    const bf::SortOptions options = generator.sort_options<u32>();
    generator.toss() ? check_segment_sorts<u32, void>(queue, layout, keys, options)
                     : check_segment_sorts<u32, u32>(queue, layout, keys, options);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
