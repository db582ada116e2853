#include "spread.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/sorts");

template <class Key, class Value>
void check_sorts(const std::vector<Key>& keys, const std::vector<Value>& values,
                 const bf::SortOptions& options = {}) {
  bf::Queue queue{device()};
  const std::vector<u32> order = sorted_order(keys, options);
  const std::vector<Key> wanted_keys = gathered(keys, order);
  const std::vector<Value> wanted_values = gathered(values, order);
  for (const Split& split : splits(keys.size())) {
    INFO(keys.size(), " keys, of which this rank's start at ", split[rank()]);
    Fenced<Key> key_span{queue, own_part(keys, split), 3};
    Fenced<Value> value_span{queue, own_part(values, split), 1};
    bf::mpi::sort_by_key(queue, world(), key_span, value_span, options);
    check_bits(whole(key_span.read()), wanted_keys);
    check_result(whole(value_span.read()), wanted_values);

    bf::Buffer<Key> key_buffer = bf::to_device(queue, own_part(keys, split));
    bf::Buffer<Value> value_buffer = bf::to_device(queue, own_part(values, split));
    bf::mpi::sort_by_key_evenly(queue, world(), key_buffer, value_buffer, options);
    check_bits(bf::to_host(queue, key_buffer), own_part(wanted_keys, even_split(keys.size())));
    check_result(whole(bf::to_host(queue, value_buffer)), wanted_values);
  }
}

TEST_CASE("a sort over ranks is the stable sort of one device") {
  for (const std::size_t size : sizes({0, 1, 2, 7, 20'001})) {
    std::vector<u32> keys = random_keys<u32>(size, size);
    check_sorts(keys, indices(size));
    for (u32& key : keys) key = key % 3 == 0 ? ~0U : key % 5;
    check_sorts(keys, indices(size), {bf::Order::descending});
  }
}

TEST_CASE("equal keys stay in order and are still shared evenly") {
  const std::size_t size = std::min<std::size_t>(1003, max_size());
  for (const u32 key : {0U, 7U, ~0U}) check_sorts(std::vector<u32>(size, key), indices(size));
}

TEST_CASE("zeros and NaNs tie across ranks and keep their bits") {
  std::vector<f32> keys = random_keys<f32>(std::min<std::size_t>(600, max_size()));
  const std::array ties{0.0F, -0.0F, NAN, -NAN, INFINITY};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i % 7 != 0) keys[i] = ties[i % ties.size()];
  }
  for (const bf::Order order : {bf::Order::ascending, bf::Order::descending})
    check_sorts(keys, random_values<Record<12>>(keys.size()), {order});
}

TEST_CASE("a sort over ranks compares its bit range alone") {
  const std::vector<i64> keys = random_keys<i64>(std::min<std::size_t>(900, max_size()));
  for (const bf::SortOptions& options : {bf::SortOptions{},
                                         {bf::Order::descending, 57},
                                         {bf::Order::ascending, 30, 35},
                                         {bf::Order::ascending, 64, 64}}) {
    check_sorts(keys, indices(keys.size()), options);
  }
}

TEST_CASE("[large] [own scratch] a sort of many messages fits in three times its data") {
  bf::Queue queue{device()};
  const std::vector<u32> keys = random_keys<u32>(3'000'003);
  const std::vector<u32> order = sorted_order(keys);
  const Split uneven = splits(keys.size())[3];
  for (const bool evenly : {false, true}) {
    bf::Buffer<u32> own = bf::to_device(queue, own_part(keys, uneven));
    bf::Buffer<u32> ids = bf::to_device(queue, own_part(indices(keys.size()), uneven));
    const std::size_t larger = std::max(own.size(), evenly ? (keys.size() / ranks()) + 1 : 0);
    const Squeeze squeeze{(2 * sizeof(u32) * ((3 * larger) - own.size())) + (1U << 20U)};
    device().reset_peak_memory();
    const std::size_t others = device().memory_usage().used_bytes - (2 * own.size_bytes());
    evenly ? bf::mpi::sort_by_key_evenly(queue, world(), own, ids)
           : bf::mpi::sort_by_key(queue, world(), own, ids);
    CHECK_LE(device().memory_usage().peak_used_bytes - others,
             (2 * sizeof(u32) * larger * 21 / 10) + (1U << 20U));
    check_result(whole(bf::to_host(queue, ids)), order);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
