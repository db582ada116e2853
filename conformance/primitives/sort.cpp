#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/sort");

constexpr bf::SortOptions descending{.order = bf::Order::descending};

// `count` draws from `choices`.
template <class Key>
std::vector<Key> drawn_from(const std::vector<Key>& choices, std::size_t count) {
  std::vector<u32> picks = random_values<u32>(count);
  for (u32& pick : picks) pick %= static_cast<u32>(choices.size());
  return gathered(choices, picks);
}

// Sorts the keys alone and with their indices. Returns where each came from.
template <class Key>
std::vector<u32> check_sorts(bf::Queue& queue, const std::vector<Key>& keys,
                             const bf::SortOptions& options = {}, std::size_t offset = 0) {
  INFO(keys.size(), " keys, order ", static_cast<int>(options.order), ", bits from ",
       options.begin_bit, " to ", options.end_bit.value_or(-1), ", offset ", offset);
  const std::vector<u32> order = sorted_order(keys, options);
  const std::vector<Key> wanted = gathered(keys, order);

  Fenced<Key> alone{queue, keys, offset};
  bf::sort(queue, alone, options);
  check_bits(alone.read(), wanted);

  Fenced<Key> paired{queue, keys, offset};
  Fenced<u32> sources{queue, indices(keys.size()), 2 * offset};
  bf::sort_by_key(queue, paired, sources, options);
  check_bits(paired.read(), wanted);
  std::vector<u32> got = sources.read();
  check_result(got, order);
  return got;
}

TEST_CASE_TEMPLATE("random keys sort at every size", Key, i32, u32, i64, u64, f32, f64) {
  bf::Queue queue{device()};
  for (const std::size_t size :
       sizes({0,      1,       2,       33,      2047,    2048,    2049,     3072,
              3073,   6143,    6144,    6145,    8192,    8193,    12'287,   12'288,
              12'289, 100'003, 524'288, 537'599, 537'600, 537'601, 1'053'697})) {
    check_sorts(queue, random_keys<Key>(size, size),
                size % 3 == 0 ? descending : bf::SortOptions{});
  }
}

TEST_CASE_TEMPLATE("sorts keep equal keys in input order both ways", Key, i32, u32, i64, u64, f32,
                   f64) {
  bf::Queue queue{device()};
  using Limits = std::numeric_limits<Key>;
  const std::vector<Key> few{Limits::lowest(), Limits::min(), Limits::max(), 0, 1, 256,
                             Key{0} - Key{1}};
  for (const std::size_t size : sizes({100, 2100, 70'000})) {
    check_sorts(queue, drawn_from(few, size));
    check_sorts(queue, drawn_from(few, size), descending);
  }
}

TEST_CASE("descending sort keeps equal keys in input order") {
  bf::Queue queue{device()};
  check_bits(check_sorts(queue, std::vector{1, 2, 1, 2}, descending), {1, 3, 0, 2});
}

TEST_CASE("sorted and reversed and equal keys sort") {
  bf::Queue queue{device()};
  const std::vector<u32> rising = indices(std::min<std::size_t>(max_size(), 200'000));
  check_sorts(queue, rising);
  check_sorts(queue, rising, descending);
  check_sorts(queue, std::vector<u32>(rising.size(), 0x12345678));
  check_sorts(queue, std::vector<u32>(1023, ~0U));
  check_sorts(queue, std::vector<u32>(1023, 0), descending);
}

TEST_CASE_TEMPLATE("short and clustered and lopsided inputs sort", Key, u32, i64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({24, 25, 48, 49, 3000, 65'535, 65'536, 400'000})) {
    // Every magnitude is as likely as any other, so each digit in turn leaves most keys tied.
    std::vector<Key> keys = random_keys<Key>(size, size);
    for (Key& key : keys) key >>= static_cast<u32>(key) % (8 * sizeof(Key));
    check_sorts(queue, keys);

    // One outlier at either end, which a sample of the keys would miss.
    for (Key& key : keys) key = (key & 0xfff) + 0x10000;
    keys[size / 3] = std::numeric_limits<Key>::max();
    keys[size / 2] = std::numeric_limits<Key>::lowest();
    check_sorts(queue, keys, descending);

    // Two crowds far apart, each with bits that vary at the top and at the bottom only.
    keys = random_keys<Key>(size);
    constexpr Key high = Key{1} << ((8 * sizeof(Key)) - 2);
    for (Key& key : keys) key &= high | (high >> 9) | 0x1ff;
    check_sorts(queue, keys);
  }
}

TEST_CASE_TEMPLATE("zeros of both signs tie and keep their bits", Key, f32, f64) {
  bf::Queue queue{device()};
  constexpr Key zero = 0;
  check_bits(check_sorts(queue, std::vector<Key>{zero, -zero, zero, -1}), {3, 0, 1, 2});
  check_bits(check_sorts(queue, std::vector<Key>{-1, -zero, zero, -zero}, descending),
             {1, 2, 3, 0});
}

TEST_CASE_TEMPLATE("NaNs of both signs tie above infinity", Key, f32, f64) {
  bf::Queue queue{device()};
  using Limits = std::numeric_limits<Key>;
  constexpr Key inf = Limits::infinity();
  constexpr Key nan = Limits::quiet_NaN();
  const Key all_ones = std::bit_cast<Key>(~BitsOf<Key>{0});
  const std::vector<Key> odd{-nan, inf, all_ones, -inf, nan, Limits::denorm_min(), -Key{0}};
  check_bits(check_sorts(queue, odd), {3, 6, 5, 1, 0, 2, 4});
  check_bits(check_sorts(queue, odd, descending), {0, 2, 4, 1, 5, 6, 3});
  check_sorts(queue, std::vector<Key>(1023, all_ones));
  for (const std::size_t size : sizes({2100, 50'000})) {
    check_sorts(queue, drawn_from(odd, size));
    check_sorts(queue, drawn_from(odd, size), descending);
  }
}

TEST_CASE_TEMPLATE("a bit range sorts stably by those bits alone", Key, i32, u32, i64, u64) {
  bf::Queue queue{device()};
  constexpr int width = 8 * sizeof(Key);
  const std::vector<Key> keys = random_keys<Key>(std::min<std::size_t>(max_size(), 20'000));
  for (const auto& [begin, end] :
       {std::pair{1, width}, {width - 1, width}, {0, 2}, {3, 11}, {5, 14}, {7, 27}}) {
    check_sorts(queue, keys, {.begin_bit = begin, .end_bit = end});
    check_sorts(queue, keys, {.order = bf::Order::descending, .begin_bit = begin, .end_bit = end});
  }
}

TEST_CASE("an empty bit range leaves the keys as they are") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({3, 1'000'000})) {
    for (const int bit : {0, 9, 32}) {
      check_bits(check_sorts(queue, random_keys<i32>(size), {.begin_bit = bit, .end_bit = bit}),
                 indices(size));
    }
  }
}

TEST_CASE_TEMPLATE("sorts work at any offset", Key, u32, f32, i64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({5, 2100, 30'000})) {
    for (const std::size_t offset : {1U, 3U, 31U}) {
      check_sorts(queue, random_keys<Key>(size, offset), {}, offset);
    }
  }
}

template <class Key, class Value>
void check_values_follow(bf::Queue& queue, std::size_t size, const bf::SortOptions& options) {
  CAPTURE(size);
  const std::vector<Key> keys = random_keys<Key>(size);
  const std::vector<Value> values = random_values<Value>(size, 2);
  Fenced<Key> on_device{queue, keys};
  Fenced<Value> moved{queue, values, 3};
  bf::sort_by_key(queue, on_device, moved, options);
  const std::vector<u32> order = sorted_order(keys, options);
  check_bits(on_device.read(), gathered(keys, order));
  check_result(moved.read(), gathered(values, order));
}

TEST_CASE_TEMPLATE("values of any size move with their keys", Value, u8, u16, Record<3>, u64,
                   Record<12>, Record<16>, Record<260>) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({300, 25'000})) {
    check_values_follow<u32, Value>(queue, size, {});
    check_values_follow<u32, Value>(queue, size, {.end_bit = 3});
    check_values_follow<i64, Value>(queue, size, descending);
  }
}

// NVIDIA GPUs enumerate up to 4,096 keys, and keep a few more in the local memory of one group.
TEST_CASE("a few thousand keys sort with their ties and values") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({4095, 4096, 4097, 6144})) {
    check_sorts(queue, drawn_from(std::vector<u32>{0, 1, 256, ~0U}, size));
    check_sorts(queue, random_keys<f32>(size, size), descending);
    check_sorts(queue, random_keys<u32>(size, size), {.begin_bit = 3, .end_bit = 12});
    check_values_follow<u32, u64>(queue, size, {});
    check_values_follow<u32, Record<12>>(queue, size, {.end_bit = 3});
  }
}

TEST_CASE_TEMPLATE("[large] millions of keys sort", Key, u32, f32, i64, f64) {
  bf::Queue queue{device()};
  check_sorts(queue, random_keys<Key>(5'000'011));
  if constexpr (std::same_as<Key, u32>) check_values_follow<Key, u8>(queue, 4'200'007, descending);
  if constexpr (std::same_as<Key, f64>) check_values_follow<Key, u64>(queue, 4'200'007, descending);
}

// These may leave the lower digits to windows in local memory.
TEST_CASE_TEMPLATE("[large] millions of keys sort whichever of their digits vary", Key, u32, i64) {
  bf::Queue queue{device()};
  using Bits = BitsOf<Key>;
  constexpr int width = 8 * sizeof(Key);
  const std::vector<Bits> random = random_keys<Bits>(4'200'007);
  const auto check_made = [&](const char* kind, const auto& make,
                              const bf::SortOptions& options = {}) {
    INFO(kind);
    check_sorts(queue,
                tabulated(random.size(),
                          [&](std::size_t i) { return static_cast<Key>(make(random[i], i)); }),
                options, 1);
  };
  check_made("one digit", [](Bits bits, std::size_t) { return bits & 0xff00U; });
  check_made("20 bits", [](Bits bits, std::size_t) { return bits >> (width - 20); }, descending);
  check_made(
      "runs that each fill a window, and have one digit left",
      [](Bits bits, std::size_t) { return (bits % (1100U << 8U)) << 8U; }, descending);
  check_made("a bit range", [](Bits bits, std::size_t) { return bits; },
             {.begin_bit = 2, .end_bit = width - 1});
  check_made(
      "ties in all but the lowest bits, and a digit left out",
      [&](Bits bits, std::size_t i) { return (random[i / 3] & ~Bits{0xff0f}) | (bits & 0xfU); });
  check_made("each key a hundred times",
             [&](Bits bits, std::size_t) { return random[bits % 42'000]; });
  check_made("runs of 4,000 to 8,000 with the same top digits", [&](Bits bits, std::size_t i) {
    const std::size_t run = i / 100'000;
    return i % 100'000 < 4000 + (100 * run)
               ? (random[run] >> (width - 16) << (width - 16)) | (bits >> 16U)
               : bits;
  });
}

// A local sort deals keys into cells of limited capacity, and tells them apart by their leading
// bits.
TEST_CASE_TEMPLATE("[large] millions of keys sort when a few lie close together", Key, i32, u64) {
  bf::Queue queue{device()};
  std::vector<Key> keys = random_keys<Key>(4'200'007);
  constexpr std::size_t spacing = 5000;
  for (std::size_t clump = 0; clump < keys.size() / spacing; ++clump) {
    const Key centre = clump % 100 == 0 ? std::numeric_limits<Key>::max() : keys[clump * spacing];
    const Key varying = (Key{1} << (clump % 7)) - 1;
    for (std::size_t i = 0; i < 2 + (clump % 37); ++i) {
      Key& key = keys[(clump * spacing) + (i * 100)];
      key = (centre & ~varying) | (key & varying);
    }
  }
  check_sorts(queue, keys, sizeof(Key) == 4 ? descending : bf::SortOptions{}, 1);
}

TEST_CASE("a sort by one digit or three moves every key and value") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({12'288, 300'001})) {
    check_values_follow<u32, Record<12>>(queue, size, {.begin_bit = 4, .end_bit = 28});
    const std::vector<u32> keys = random_keys<u32>(size);
    for (const int bits : {8, 24}) {
      check_sorts(queue, keys, {.end_bit = bits}, 1);
      bf::Buffer<u32> order{queue, size};
      bf::argsort(queue, bf::to_device(queue, keys), order, {.end_bit = bits});
      check_result(bf::to_host(queue, order), sorted_order(keys, {.end_bit = bits}));
    }
  }
}

TEST_CASE("[huge] sorts pass 2^30 and 2^32 keys") {
  bf::Queue queue{device()};
  const bf::Program program{device(), R"(
    DEVICE u32 scrambled(u64 i) { return (u32)(i * 0x9e3779b97f4a7c15UL >> 32); }
    KERNEL void make(GLOBAL u32* keys, GLOBAL u32* sources, u64 n) {
      const u64 i = global_id(0);
      if (i < n) keys[i] = scrambled(i) >> 4;
      if (i < n && sources) sources[i] = (u32)i;
    }
    KERNEL void inspect(GLOBAL const u32* keys, GLOBAL const u32* sources, u64 n, Fault wrong) {
      const u64 i = global_id(0);
      if (i >= n) return;
      if (i > 0 && keys[i - 1] > keys[i]) raise_fault(wrong, i);
      if (sources && keys[i] != scrambled(sources[i]) >> 4) raise_fault(wrong, i);
      if (sources && i > 0 && keys[i - 1] == keys[i] && sources[i - 1] >= sources[i]) {
        raise_fault(wrong, i);
      }
    })"};
  const auto make = program.kernel<bf::Span<u32>, bf::Span<u32>, u64>("make");
  const auto inspect = program.kernel<bf::Span<u32>, bf::Span<u32>, u64, bf::Fault>("inspect");

  constexpr std::size_t gibi = std::size_t{1} << 30U;
  for (const std::size_t size : {gibi - 1, gibi + 1, (4 * gibi) + 5}) {
    CAPTURE(size);
    bf::Buffer<u32> keys{queue, size};
    bf::Buffer<u32> sources{queue, size < 4 * gibi ? size : 0};
    make(queue, size, keys, sources, size);
    const u32 sum = bf::reduce(queue, keys);
    if (sources.empty()) {
      bf::sort(queue, keys);
    } else {
      bf::sort_by_key(queue, keys, sources);
    }
    inspect(queue, size, keys, sources, size, {"a key is out of place"});
    CHECK_EQ(bf::reduce(queue, keys), sum);
  }
  device().release_cached_memory();
}

TEST_CASE("a sort refuses bad bit ranges and sizes and overlaps and changes nothing") {
  bf::Queue queue{device()};
  const std::vector<i32> values{4, 3, 2, 1};
  bf::Buffer<i32> keys = bf::to_device(queue, values);
  bf::Buffer<f32> floats{queue, 3};
  CHECK_REFUSED(bf::InvalidArgument, "sort: the bit range is [0, 33)",
                bf::sort(queue, keys, {.end_bit = 33}));
  CHECK_REFUSED(bf::InvalidArgument, "[-1, 32)", bf::sort(queue, keys, {.begin_bit = -1}));
  CHECK_REFUSED(bf::InvalidArgument, "[5, 4)",
                bf::sort(queue, keys, {.begin_bit = 5, .end_bit = 4}));
  CHECK_REFUSED(bf::InvalidArgument, "floating-point", bf::sort(queue, floats, {.end_bit = 16}));
  CHECK_REFUSED(bf::InvalidArgument,
                "sort_by_key: the value span holds 3 elements, but the key span has 4",
                bf::sort_by_key(queue, keys, floats));
  CHECK_REFUSED(bf::InvalidArgument, "overlap", bf::sort_by_key(queue, keys, keys));
  check_bits(bf::to_host(queue, keys), values);
}

TEST_CASE_TEMPLATE("[random] sorts are stable", Key, i32, u32, i64, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::vector<Key> keys = generator.keys<Key>(generator.size(600'000));
    const bf::SortOptions options = generator.sort_options<Key>();
    check_sorts(queue, keys, options, generator.offset());
  });
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("primitives/narrow_sort");

TEST_CASE_TEMPLATE("keys of 8 and 16 bits sort stably", Key, i8, u8, i16, u16) {
  bf::Queue queue{device()};
  using Limits = std::numeric_limits<Key>;
  for (const std::size_t size : sizes({0, 1, 25, 2049, 6145, 8193, 100'003, 1'053'697})) {
    const std::vector<Key> keys = random_keys<Key>(size, size);
    check_sorts(queue, keys, size % 2 == 0 ? descending : bf::SortOptions{});
    if (size > 200'000) continue;
    check_sorts(queue, keys, descending, 1);
    check_sorts(queue, keys, {.begin_bit = 1, .end_bit = 4}, 3);
    check_sorts(queue, keys, {.order = bf::Order::descending, .begin_bit = 5});
    check_sorts(queue, drawn_from<Key>({Limits::min(), Limits::max(), 0, 1}, size));
  }
}

TEST_CASE_TEMPLATE("argsort and the host order keys of 8 and 16 bits alike", Key, i8, u8, i16,
                   u16) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({300, 20'001})) {
    const std::vector<Key> keys = random_keys<Key>(size);
    for (const bf::SortOptions& options : {descending, bf::SortOptions{.begin_bit = 3}}) {
      const std::vector<u32> order = sorted_order(keys, options);
      bf::Buffer<u32> found{queue, size};
      bf::argsort(queue, bf::to_device(queue, keys), found, options);
      check_result(bf::to_host(queue, found), order);

      std::vector<Key> on_host = keys;
      std::vector<u32> sources = indices(size);
      bf::host::sort_by_key(on_host, sources, options);
      check_bits(on_host, gathered(keys, order));
      check_bits(sources, order);
    }
  }
}

TEST_CASE("a counted sort of 8-bit keys leaves the tail") {
  bf::Queue queue{device()};
  const std::vector<i8> all = random_keys<i8>(std::min<std::size_t>(max_size(), 30'000));
  for (const std::size_t count : {std::size_t{0}, std::size_t{1}, all.size() - 7}) {
    const auto length = bf::to_device(queue, std::vector{static_cast<u32>(count)});
    bf::Buffer<i8> keys = bf::to_device(queue, all);
    bf::sort(queue, bf::counted(keys, length));
    std::vector<i8> wanted = all;
    std::ranges::sort(std::span{wanted}.first(count));
    check_bits(bf::to_host(queue, keys), wanted);
  }
}

TEST_CASE("a bit range must lie within a narrow key") {
  bf::Queue queue{device()};
  bf::Buffer<u8> keys{queue, 3};
  CHECK_REFUSED(bf::InvalidArgument, "[0, 9), but it must run upwards within [0, 8)",
                bf::sort(queue, keys, {.end_bit = 9}));
}

// A plan may then skip a digit, or all of them.
TEST_CASE("[large] millions of 16-bit keys sort whichever of their digits vary") {
  bf::Queue queue{device()};
  const std::vector<u16> random = random_keys<u16>(4'200'007);
  for (const u32 varying : {0xffffU, 0xff00U, 0U}) {
    check_sorts(queue, tabulated(random.size(), [&](std::size_t i) {
                  return static_cast<u16>(random[i] & varying);
                }));
  }
}

TEST_CASE_TEMPLATE("[random] sorts of narrow keys are stable", Key, i8, u16) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    std::vector<Key> keys(generator.size(200'000));
    const u64 varying = generator.toss() ? ~u64{0} : generator.bits();
    for (Key& key : keys) key = static_cast<Key>(generator.bits() & varying);
    const bf::SortOptions options = generator.sort_options<Key>();
    check_sorts(queue, keys, options, generator.offset());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
