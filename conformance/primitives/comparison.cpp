#include "harness/generator.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/comparison");

struct Colour {
  u8 r, g, b;
};

struct Entry {
  i64 weight;
  std::array<u32, 61> text;
  u8 rank;

  friend bool operator==(const Entry&, const Entry&) = default;
};

struct TooWide {
  std::array<u32, 65> words;
};

}  // namespace
}  // namespace conformance

template <>
inline constexpr std::string_view bifold::dialect_name<conformance::Colour> = "Key";
template <>
inline constexpr std::string_view bifold::dialect_name<conformance::Entry> = "Tile";
template <>
inline constexpr std::string_view bifold::dialect_name<conformance::TooWide> = "TooWide";

namespace conformance {
namespace {

using Item = bf::u32x4;

/// Most cases share these comparisons of items, so that they compile one text.
enum class Rule : u32 { less, less_or_equal, always, cyclic, arbitrary, rarely_wrong };

bf::Comparison by_bits(u32 mask, Rule rule = Rule::less) {
  return bf::Comparison{"compare(a.x & mask, b.x & mask, rule)",
                        {{"mask", mask}, {"rule", rule}},
                        {"rules.kernel", R"(
    DEVICE bool compare(u32 a, u32 b, u32 rule) {
      if (rule < 3) return rule == 0 ? a < b : rule == 1 ? a <= b : true;
      if (rule == 3) return (a % 3 + 1) % 3 == b % 3;
      const u32 hash = (a * 0x9e3779b1U ^ b) * 0x85ebca6bU;
      return rule == 4 ? hash >> 31 != 0 : (a < b) != (hash >> 22 == 0);
    })"}};
}

auto less_in(u32 mask) {
  return [mask](const Item& a, const Item& b) { return (a.x & mask) < (b.x & mask); };
}

/// Random, but for `y`, which counts up from `first`.
std::vector<Item> items(std::size_t count, u32 first = 0, u64 seed = 1) {
  std::vector<Item> all = random_values<Item>(count, seed + first);
  for (Item& item : all) item.y = first++;
  return all;
}

template <class T, class Less>
std::vector<T> stably_sorted(std::vector<T> values, const Less& less) {
  std::stable_sort(values.begin(), values.end(), less);
  return values;
}

template <class T, class Less>
std::vector<T> merged(const std::vector<T>& first, const std::vector<T>& second, const Less& less) {
  std::vector<T> both(first.size() + second.size());
  std::merge(first.begin(), first.end(), second.begin(), second.end(), both.begin(), less);
  return both;
}

template <class T>
std::vector<T> joined(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The values that belong to `keys`, by their `y`.
template <class Value>
std::vector<Value> values_for(const std::vector<Item>& keys, const std::vector<Value>& values) {
  std::vector<Value> found(keys.size());
  std::ranges::transform(keys, found.begin(), [&](const Item& key) { return values.at(key.y); });
  return found;
}

template <class T, class Less>
void check_sort(bf::Queue& queue, const std::vector<T>& input, const bf::Comparison& comparison,
                const Less& less, std::size_t offset = 1) {
  CAPTURE(input.size());
  Fenced<T> keys{queue, input, offset};
  bf::sort(queue, keys, comparison);
  check_result(keys.read(), stably_sorted(input, less));
}

template <class Value>
void check_sort_by_key(bf::Queue& queue, const std::vector<Item>& input, u32 mask,
                       std::size_t offset = 1) {
  CAPTURE(input.size());
  const std::vector<Value> given = random_values<Value>(input.size());
  Fenced<Item> keys{queue, input, offset};
  Fenced<Value> values{queue, given, offset + 2};
  bf::sort_by_key(queue, keys, values, by_bits(mask));
  const std::vector<Item> wanted = stably_sorted(input, less_in(mask));
  check_result(keys.read(), wanted);
  check_result(values.read(), values_for(wanted, given));
}

/// Sorts both lists on the host first.
template <class T, class Less>
void check_merge(bf::Queue& queue, const std::vector<T>& some, const std::vector<T>& others,
                 const bf::Comparison& comparison, const Less& less, std::size_t offset = 1) {
  CAPTURE(some.size());
  CAPTURE(others.size());
  const std::vector<T> first = stably_sorted(some, less);
  const std::vector<T> second = stably_sorted(others, less);
  Fenced<T> on_left{queue, first, offset};
  Fenced<T> on_right{queue, second, offset + 1};
  Fenced<T> output{queue, random_values<T>(first.size() + second.size()), offset + 2};
  bf::merge(queue, on_left, on_right, output, comparison);
  check_result(output.read(), merged(first, second, less));
}

// A sort's tile holds 1,520 items, and each pass merges four runs.
std::vector<std::size_t> tile_sizes() {
  return sizes({0, 1, 2, 11, 12, 13, 25, 1519, 1520, 1521, 1664, 1665, 3041, 6080, 6081, 24'321,
                97'280, 97'281, 400'003});
}

TEST_CASE("a sort by a comparison is stable") {
  bf::Queue queue{device()};
  for (const std::size_t size : tile_sizes()) {
    for (const u32 mask : {~0U, 0x30U})
      check_sort(queue, items(size), by_bits(mask), less_in(mask));
  }
}

TEST_CASE("a sort by a comparison takes keys that are sorted or reversed or all equal") {
  bf::Queue queue{device()};
  std::vector<Item> input =
      stably_sorted(items(std::min<std::size_t>(max_size(), 30'011)), less_in(~0U));
  check_sort(queue, input, by_bits(~0U), less_in(~0U));
  std::ranges::reverse(input);
  for (const u32 mask : {~0U, 0xf0000000U, 0U})
    check_sort(queue, input, by_bits(mask), less_in(mask));
}

TEST_CASE("a sort by a comparison moves values of any size") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 700, 1521, 6081, 24'321})) {
    check_sort_by_key<u32>(queue, items(size), 0xff);
    check_sort_by_key<Record<3>>(queue, items(size), 0xff);
    check_sort_by_key<Record<260>>(queue, items(size), 0xff);
  }
}

TEST_CASE("a merge takes ties from its first input first") {
  bf::Queue queue{device()};
  for (const std::size_t size : tile_sizes()) {
    for (const std::size_t left : {std::size_t{0}, size / 100, size / 2, size}) {
      const u32 mask = left == size / 2 ? 0x30U : 0xffffU;
      check_merge(queue, items(left), items(size - left, static_cast<u32>(left)), by_bits(mask),
                  less_in(mask));
    }
  }
}

TEST_CASE("a merge takes inputs that do not interleave and one span twice") {
  bf::Queue queue{device()};
  const std::vector<Item> all =
      stably_sorted(items(std::min<std::size_t>(max_size(), 9001)), less_in(~0U));
  const auto middle = all.begin() + (std::ssize(all) / 3);
  const std::vector<Item> low(all.begin(), middle);
  const std::vector<Item> high(middle, all.end());
  check_merge(queue, low, high, by_bits(~0U), less_in(~0U));
  check_merge(queue, high, low, by_bits(~0U), less_in(~0U));

  const bf::Buffer<Item> input = bf::to_device(queue, all);
  bf::Buffer<Item> output{queue, 2 * all.size()};
  bf::merge(queue, input, input, output, by_bits(~0U));
  check_result(bf::to_host(queue, output), merged(all, all, less_in(~0U)));
}

// The digest shows that it is the same one on every device.
void check_permutation(const std::vector<Item>& got, const std::vector<Item>& input) {
  digest(got);
  check_bits(stably_sorted(got, [](const Item& a, const Item& b) { return a.y < b.y; }), input);
}

TEST_CASE("a comparison that is no strict weak order gives a permutation") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({30, 1700, 7001, 100'003})) {
    for (const Rule rule :
         {Rule::less_or_equal, Rule::always, Rule::cyclic, Rule::arbitrary, Rule::rarely_wrong}) {
      CAPTURE(size);
      CAPTURE(rule);
      const bf::Comparison comparison = by_bits(0xfff, rule);
      const std::vector<Item> input = items(size);
      const std::vector<u32> given = random_values<u32>(size);
      Fenced<Item> keys{queue, input};
      Fenced<u32> values{queue, given};
      bf::sort_by_key(queue, keys, values, comparison);
      check_permutation(keys.read(), input);
      check_bits(values.read(), values_for(keys.read(), given));

      Fenced<Item> output{queue, random_values<Item>(size)};
      bf::merge(queue, keys.span().subspan(size / 3), keys.span().subspan(0, size / 3), output,
                comparison);
      check_permutation(output.read(), input);
    }
  }
}

TEST_CASE("a merge of lists that are not sorted gives a permutation") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({30, 2900, 100'003})) {
    const std::vector<Item> input = items(size);
    const bf::Buffer<Item> both = bf::to_device(queue, input);
    Fenced<Item> output{queue, random_values<Item>(size)};
    bf::merge(queue, both.subspan(0, size / 2), both.subspan(size / 2), output, by_bits(~0U));
    check_permutation(output.read(), input);
  }
}

// A merge's tile holds 1,536 items, and one group finds the splits of up to 127 tiles.
TEST_CASE("a merge is right around its tiles even after one of lists that were not sorted") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({1535, 1536, 1537, 195'072, 195'073})) {
    const std::vector<Item> input = items(size);
    bf::Buffer<Item> both = bf::to_device(queue, input);
    bf::Buffer<Item> output{queue, size};
    const auto merge_halves = [&] {
      bf::merge(queue, both.subspan(0, size / 2), both.subspan(size / 2), output, by_bits(~0U));
    };
    merge_halves();
    bf::sort(queue, both.subspan(0, size / 2), by_bits(~0U));
    bf::sort(queue, both.subspan(size / 2), by_bits(~0U));
    merge_halves();
    check_result(bf::to_host(queue, output), stably_sorted(input, less_in(~0U)));
  }
}

TEST_CASE("sorts and merges by a comparison end at the counts") {
  bf::Queue queue{device()};
  const std::size_t capacity = std::min<std::size_t>(max_size(), 7001);
  const auto count_of = [&](std::size_t n) { return bf::to_device(queue, std::vector{n}); };
  const std::vector<Item> input = items(capacity);
  const std::vector<Record<260>> given = random_values<Record<260>>(capacity);
  for (const std::size_t count : {std::size_t{0}, std::size_t{1}, capacity / 4, capacity}) {
    CAPTURE(count);
    Fenced<Item> keys{queue, input};
    Fenced<Record<260>> values{queue, given};
    bf::sort_by_key(queue, keys, bf::counted(values, count_of(count)), by_bits(0xff));
    const auto end = input.begin() + static_cast<std::ptrdiff_t>(count);
    const std::vector<Item> first = stably_sorted<Item>({input.begin(), end}, less_in(0xff));
    const std::vector<Item> wanted = joined(first, {end, input.end()});
    check_result(keys.read(), wanted);
    check_result(values.read(), values_for(wanted, given));

    std::vector<Item> second = stably_sorted(items(capacity, 10'000), less_in(0xff));
    const bf::Buffer<Item> others = bf::to_device(queue, second);
    second.resize((capacity - count) / 2);
    std::vector<Item> room = random_values<Item>(2 * capacity);
    Fenced<Item> output{queue, room};
    bf::merge(queue, bf::counted(keys, count_of(count)),
              bf::counted(others, count_of(second.size())), output, by_bits(0xff));
    std::ranges::copy(merged(first, second, less_in(0xff)), room.begin());
    check_result(output.read(), room);
  }

  Fenced<Item> keys{queue, input};
  CHECK_FAULT(queue, "sort: a count on the device is above its capacity", capacity,
              bf::sort(queue, bf::counted(keys, count_of(capacity + 1)), by_bits(0xff)));
  check_result(keys.read(), stably_sorted(input, less_in(0xff)));
}

TEST_CASE("structs of 3 bytes sort and merge by a function") {
  bf::Queue queue{device()};
  // These names are also those of the library's kernels.
  const bf::Comparison darker{"precedes(a, b)", {"colour.kernel", R"(
    #define ITEMS 2
    typedef struct { u8 r, g, b; } Key;
    DEVICE bool precedes(Key a, Key b) { return a.r + ITEMS * a.b < b.r + ITEMS * b.b; })"}};
  const auto less = [](Colour a, Colour b) { return a.r + (2 * a.b) < b.r + (2 * b.b); };
  for (const std::size_t size : sizes({15, 1777, 30'011})) {
    check_sort(queue, random_values<Colour>(size), darker, less);
    check_merge(queue, random_values<Colour>(size), random_values<Colour>(size / 3, 2), darker,
                less);
  }
}

TEST_CASE("structs of 256 bytes with padding sort by several fields") {
  bf::Queue queue{device()};
  const bf::Comparison comparison{
      "a.weight != b.weight ? a.weight > b.weight : a.rank < b.rank",
      {"entry.kernel", "typedef struct { i64 weight; u32 text[61]; u8 rank; } Tile;"}};
  const auto less = [](const Entry& a, const Entry& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.rank < b.rank;
  };
  for (const std::size_t size : sizes({88, 89, 6001})) {
    std::vector<Entry> input = random_values<Entry>(size);
    for (Entry& entry : input) entry.weight %= 5;
    bf::Buffer<Entry> keys = bf::to_device(queue, input);
    bf::sort(queue, keys, comparison);
    CHECK(bf::to_host(queue, keys) == stably_sorted(input, less));
  }
}

TEST_CASE("points sort by their distance from a plane that is on the device") {
  bf::Queue queue{device()};
  const std::vector<f32> numbers = random_values<f32>(std::min<std::size_t>(max_size(), 9001));
  std::vector<bf::Point3f> points;
  for (std::size_t i = 2; i < numbers.size(); ++i)
    points.push_back({numbers[i - 2], numbers[i - 1], numbers[i]});
  const bf::Buffer<f32> height = bf::to_device(queue, std::vector{100.0F});
  check_sort(
      queue, points,
      bf::Comparison{"abs(a.z - height) < abs(b.z - height)", {{"height", bf::scalar(height)}}},
      [](bf::Point3f a, bf::Point3f b) { return std::abs(a.z - 100) < std::abs(b.z - 100); });
}

TEST_CASE("a sort with empty braces for its options still ascends") {
  bf::Queue queue{device()};
  bf::Buffer<u32> keys = bf::to_device(queue, std::vector{3U, 1U, 2U});
  bf::sort(queue, keys, {});
  check_result(bf::to_host(queue, keys), {1, 2, 3});
}

TEST_CASE("a call with a bad comparison or bad spans is refused and changes nothing") {
  bf::Queue queue{device()};
  const std::vector<Item> input = items(10);
  bf::Buffer<Item> keys = bf::to_device(queue, input);
  bf::Buffer<Item> output{queue, 20};
  const bf::Comparison less = by_bits(~0U);
  const auto sort = [&](const bf::Comparison& comparison) { bf::sort(queue, keys, comparison); };

  using bf::InvalidArgument;
  CHECK_REFUSED(InvalidArgument, "sort: ", sort(bf::Comparison{"a.x < b.x; }"}));
  CHECK_REFUSED(bf::BuildError, "a.q < b.q", sort(bf::Comparison{"a.q < b.q"}));
  CHECK_REFUSED(InvalidArgument, "no `index`", sort(bf::Comparison{"a.x < index"}));
  CHECK_REFUSED(InvalidArgument, "cannot be named \"b\"",
                sort(bf::Comparison{"a.x < b", {{"b", 1U}}}));
  CHECK_REFUSED(InvalidArgument, "\"c\" is a span",
                sort(bf::Comparison{"a.x < c.x", {{"c", output}}}));
  CHECK_REFUSED(InvalidArgument, "overlap",
                sort(bf::Comparison{"a.x < c.x", {{"c", bf::scalar(keys.subspan(0, 1))}}}));
  bf::Buffer<TooWide> wide{queue, 2};
  CHECK_REFUSED(InvalidArgument, "260 bytes, but a comparison takes at most 256",
                bf::sort(queue, wide, less));
  CHECK_REFUSED(InvalidArgument, "sort_by_key: the value span holds 20 elements",
                bf::sort_by_key(queue, keys, output, less));
  CHECK_REFUSED(InvalidArgument, "overlap", bf::sort_by_key(queue, keys, keys, less));
  CHECK_REFUSED(InvalidArgument, "merge: the output holds 19 elements",
                bf::merge(queue, keys, keys, output.subspan(1), less));
  CHECK_REFUSED(InvalidArgument, "overlap",
                bf::merge(queue, keys.subspan(0, 4), output.subspan(0, 6), keys, less));
  check_bits(bf::to_host(queue, keys), input);
}

TEST_CASE("[large] sorts and merges by a comparison do not wait and keep to their scratch") {
  bf::Queue queue{device()};
  const std::vector<Item> input = items(300'007);
  bf::Buffer<Item> keys = bf::to_device(queue, input);
  bf::Buffer<Item> output{queue, 2 * input.size()};
  const auto both = [&] {
    bf::sort(queue, keys, by_bits(~0U));
    bf::merge(queue, keys, keys, output, by_bits(~0U));
  };
  const Squeeze squeeze{(keys.size_bytes() / 10 * 11) + (std::size_t{1} << 20U)};
  both();
  queue.finish();
  bf::upload(queue, input, keys);
  keep_busy(queue);
  const bf::Event busy = queue.record();
  both();
  CHECK_FALSE(busy.done());
  const std::vector<Item> sorted = stably_sorted(input, less_in(~0U));
  check_result(bf::to_host(queue, output), merged(sorted, sorted, less_in(~0U)));
}

TEST_CASE("[random] sorts and merges by a comparison") {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const u32 mask = generator.one_of({~0U, 0xfffU, 0x101U});
    const std::size_t size = generator.size(200'000);
    const std::vector<Item> input = items(size, 0, generator.bits());
    check_sort_by_key<u32>(queue, input, mask, generator.offset());
    const std::vector<Item> others = items(generator.size(200'000), static_cast<u32>(size));
    check_merge(queue, input, others, by_bits(mask), less_in(mask), generator.offset());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
