#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/top_k");

constexpr std::array both_orders{bf::Order::descending, bf::Order::ascending};

// Checks each of those k that the keys allow.
template <class Key>
void check_top(bf::Queue& queue, const std::vector<Key>& keys,
               std::initializer_list<std::size_t> ks, bf::Order order = bf::Order::descending,
               std::size_t offset = 0) {
  const std::vector<u32> wanted = sorted_order(keys, {order});
  Fenced<Key> given{queue, keys, offset};
  for (const std::size_t k : ks) {
    if (k > keys.size()) continue;
    INFO(k, " of ", keys.size(), " keys, order ", static_cast<int>(order), ", offset ", offset);
    Fenced<u32> best{queue, random_values<u32>(k), offset};
    bf::top_k(queue, given, best, {order});
    check_result(best.read(), part_of(wanted, 0, k));
  }
  check_bits(given.read(), keys);
}

TEST_CASE("top_k gives the largest keys first, and the lower index on a tie") {
  bf::Queue queue{device()};
  const bf::Buffer<f32> keys = bf::to_device(queue, std::vector<f32>{2, 7, -1, 7, 5, 2});
  bf::Buffer<u32> best{queue, 4};
  bf::top_k(queue, keys, best);
  check_result(bf::to_host(queue, best), {1, 3, 4, 0});
  bf::Buffer<i64> least{queue, 3};
  bf::top_k(queue, keys, least, {.order = bf::Order::ascending});
  check_result(bf::to_host(queue, least), {2, 0, 5});
}

TEST_CASE_TEMPLATE("top_k gives the start of a descending argsort", Key, f32, i64, i8) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 33, 2000, 4096, 4097, 8192, 65'537, 300'007})) {
    check_top(queue, random_keys<Key>(size, size), {0, 1, 17, 1000, 4096, 4097, size / 8, size},
              bf::Order::descending, size % 2 == 0 ? 0 : size % 4);
  }
}

TEST_CASE_TEMPLATE("top_k is right around the sizes that one group sorts", Key, f32, i64) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({512, 513, 2000, 2001, 4000, 4001}))
    check_top(queue, random_keys<Key>(size), {1, size / 4, size / 2, size});
}

TEST_CASE_TEMPLATE("top_k is right however the keys are arranged", Key, f32, i64) {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 100'003);
  const std::vector<u32> random = random_values<u32>(size);
  const auto check_made = [&](const char* kind, const auto& make) {
    INFO(kind);
    const std::vector keys =
        tabulated(size, [&](std::size_t i) { return static_cast<Key>(make(i)); });
    for (const bf::Order order : both_orders) check_top(queue, keys, {1, 300, 5000}, order);
  };
  using Limits = std::numeric_limits<Key>;
  check_made("sorted", [](std::size_t i) { return i; });
  check_made("equal", [](std::size_t) { return 7; });
  check_made("all the lowest", [](std::size_t) { return Limits::lowest(); });
  check_made("three values", [&](std::size_t i) { return random[i] % 3; });
  check_made("ties at the end", [&](std::size_t i) { return i / (size - (size / 10)); });
  check_made("a few above many ties", [&](std::size_t i) { return random[i] % 1000 == 0; });
  check_made("teeth", [](std::size_t i) { return i % 256; });
  check_made("outliers around sorted keys", [&](std::size_t i) {
    const Key outlier = i % 2 == 0 ? Limits::max() : Limits::lowest();
    return random[i] % 2000 == 0 ? outlier : static_cast<Key>(i >> 2U);
  });
}

TEST_CASE_TEMPLATE("top_k ties both zeros and puts NaNs above infinity", Key, f32, f64) {
  bf::Queue queue{device()};
  using Limits = std::numeric_limits<Key>;
  const std::array<Key, 7> odd{Limits::quiet_NaN(),
                               -Limits::quiet_NaN(),
                               Limits::infinity(),
                               -Limits::infinity(),
                               Limits::denorm_min(),
                               0,
                               -Key{0}};
  const std::size_t size = std::min<std::size_t>(max_size(), 50'001);
  const std::vector<u32> random = random_values<u32>(size);
  for (const Key common : odd) {
    const std::vector keys = tabulated(size, [&](std::size_t i) {
      return random[i] % 100 < odd.size() && i % 8 == 0 ? odd.at(random[i] % 100) : common;
    });
    for (const bf::Order order : both_orders) check_top(queue, keys, {600, 5000}, order);
  }
}

TEST_CASE("top_k of counted spans leaves the indices that it has no keys for") {
  bf::Queue queue{device()};
  const std::size_t capacity = std::min<std::size_t>(max_size(), 70'001);
  // The worst keys tie with those that stand in for the keys past the count.
  std::vector<i64> keys = random_keys<i64>(capacity);
  for (std::size_t i = 0; i < capacity; i += 2) keys[i] = std::numeric_limits<i64>::lowest();
  const bf::Buffer<i64> storage = bf::to_device(queue, keys);
  for (const std::size_t count : {std::size_t{0}, capacity / 300, capacity / 3, capacity}) {
    const std::vector<u32> order = sorted_order(part_of(keys, 0, count), {bf::Order::descending});
    for (const std::size_t k : {capacity / 200, capacity / 12, capacity}) {
      INFO(k, " of ", count);
      const std::vector<u64> before = random_values<u64>(k);
      const bf::Buffer<u64> counts = bf::to_device(queue, std::vector<u64>{count, k / 2});
      const auto counted = bf::counted(storage, counts.subspan(0, 1));
      const auto wanted = [&](std::size_t most) {
        return starting_with(converted<u64>(part_of(order, 0, std::min(most, count))), before);
      };
      Fenced<u64> all{queue, before, 1};
      bf::top_k(queue, counted, all);
      check_result(all.read(), wanted(k));
      Fenced<u64> half{queue, before};
      bf::top_k(queue, counted, bf::counted(half, counts.subspan(1)));
      check_result(half.read(), wanted(k / 2));
    }
  }
}

TEST_CASE("top_k refuses more indices than keys, and overlaps, and changes nothing") {
  bf::Queue queue{device()};
  const std::vector<u32> values{4, 3, 2, 1, 0};
  bf::Buffer<u32> words = bf::to_device(queue, values);
  CHECK_REFUSED(bf::InvalidArgument,
                "top_k: the output holds 3 elements, but the key span has only 2",
                bf::top_k(queue, words.subspan(0, 2), words.subspan(2)));
  CHECK_REFUSED(bf::InvalidArgument, "top_k: the key span and the output overlap",
                bf::top_k(queue, words, words.subspan(3)));
  check_bits(bf::to_host(queue, words), values);
}

TEST_CASE("[large] top_k finds the best of millions of keys") {
  bf::Queue queue{device()};
  constexpr std::size_t size = 2'500'003;
  check_top(queue, random_values<f32>(size), {10, 1000, 100'000});
  check_top(queue, tabulated(size, [](std::size_t i) { return static_cast<f32>(i >> 6U); }),
            {10, 1000, 100'000});
}

TEST_CASE("[large] top_k is right around the most indices that it finds by samples") {
  bf::Queue queue{device()};
  constexpr std::size_t most = 256'000;
  check_top(queue, random_values<f32>(8 * (most + 1)), {most, most + 1});
}

TEST_CASE("[huge] top_k passes 2^31 and 2^32 keys") {
  bf::Queue queue{device()};
  constexpr std::size_t gibi = std::size_t{1} << 30U;
  for (const std::size_t size : {(2 * gibi) - 1, (2 * gibi) + 5, (4 * gibi) + 5}) {
    CAPTURE(size);
    bf::Buffer<i8> keys{queue, size};
    bf::fill(queue, keys, i8{-3});
    bf::fill(queue, keys.subspan(size - 2), i8{9});
    bf::fill(queue, keys.subspan(gibi, 1), i8{4});
    bf::Buffer<u64> best{queue, 5};
    bf::top_k(queue, keys, best);
    check_bits(bf::to_host(queue, best), {size - 2, size - 1, gibi, 0, 1});
    bf::Buffer<i32> narrow{queue, 5};
    if (size > 2 * gibi)
      CHECK_REFUSED(bf::InvalidArgument, "use u64", bf::top_k(queue, keys, narrow));
  }
  device().release_cached_memory();
}

TEST_CASE_TEMPLATE("[random] top_k agrees with a stable sort", Key, f32, i64, u16) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::vector<Key> keys = generator.keys<Key>(generator.size(600'000));
    const std::initializer_list<std::size_t> ks{generator.size(5000), generator.size(600'000)};
    const bf::Order order = generator.order();
    check_top(queue, keys, ks, order, generator.offset());
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
