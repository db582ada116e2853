#include <cfenv>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/host");

TEST_CASE_TEMPLATE("host scans and reductions follow the documented order", T, i32, u32, i64, u64,
                   f32, f64) {
  for (const std::size_t size : sizes({0, 1, 2, 7, 8, 1000, 65'537})) {
    for (const bf::Op op : {bf::Op::sum, bf::Op::min, bf::Op::max}) {
      for (const std::optional<T> initial : {std::optional<T>{}, std::optional{T{3}}}) {
        INFO(size, " elements, operator ", static_cast<int>(op));
        std::vector<T> data = random_values<T>(size);
        const std::vector<T> wanted = prefixes(data, op, initial);
        std::vector<T> out(size);
        const std::vector<T> totals{
            bf::host::reduce(data, {op, initial}),
            bf::host::inclusive_scan(std::span<const T>{data}, std::span{out}, {op, initial}),
            bf::host::exclusive_scan(data, data, {op, initial})};
        check_result(out, inclusive_part(wanted));
        check_result(data, exclusive_part(wanted));
        check_result(totals, std::vector<T>(3, wanted.back()));
      }
    }
  }
}

TEST_CASE("host scans treat zeros and NaNs as devices do") {
  const f32 quiet = std::numeric_limits<f32>::quiet_NaN();
  for (const std::vector<f32>& data :
       {std::vector{-0.0F, -0.0F, 0.0F, -0.0F}, std::vector{quiet, 2.0F, quiet, 1.0F}}) {
    for (const bf::Op op : {bf::Op::sum, bf::Op::min, bf::Op::max}) {
      std::vector<f32> out(data.size());
      bf::host::inclusive_scan(data, out, {op});
      check_result(out, inclusive_part(prefixes(data, op)));
    }
  }
}

TEST_CASE("host sums ignore the thread's rounding mode and leave it as it was") {
  const std::vector<f32> data = random_values<f32>(1000);
  const f32 wanted = prefixes(data).back();
  std::fesetround(FE_UPWARD);
  const f32 got = bf::host::reduce(data);
  CHECK_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  check_result<f32>({got}, {wanted});
}

template <class Key, class Value>
void check_host_sort(const std::vector<Key>& keys, const bf::SortOptions& options) {
  const std::vector<u32> order = sorted_order(keys, options);
  const std::vector<Value> values = random_values<Value>(keys.size());
  std::vector<Key> alone = keys;
  std::vector<Key> paired = keys;
  std::vector<Value> moved = values;
  bf::host::sort(alone, options);
  bf::host::sort_by_key(std::span{paired}, moved, options);
  check_bits(alone, gathered(keys, order));
  check_bits(paired, alone);
  check_result(moved, gathered(values, order));
}

TEST_CASE_TEMPLATE("host sorts follow the documented order", Key, i32, u32, i64, u64, f32, f64) {
  using Limits = std::numeric_limits<Key>;
  for (const std::size_t size : sizes({0, 1, 2, 300, 5000})) {
    std::vector<Key> keys = random_keys<Key>(size);
    const std::array<Key, 6> ties{Key{0},           static_cast<Key>(-0.0), Limits::infinity(),
                                  Limits::lowest(), Limits::max(),          Limits::quiet_NaN()};
    for (std::size_t i = 0; i < size; i += 3) keys[i] = ties.at(i / 3 % ties.size());
    for (const bf::Order order : {bf::Order::ascending, bf::Order::descending}) {
      check_host_sort<Key, u32>(keys, {order});
      check_host_sort<Key, Record<3>>(keys, {order});
      if constexpr (std::integral<Key>) {
        check_host_sort<Key, u64>(keys, {order, 3, 8});
        check_host_sort<Key, u64>(keys, {order, 21});
        check_host_sort<Key, u64>(keys, {order, 5, 5});
      }
    }
  }
}

TEST_CASE("host algorithms refuse what the device's refuse") {
  std::vector<f32> data{3, 2, 1, 0};
  const std::span all{data};
  using Refused = bf::InvalidArgument;
  CHECK_REFUSED(Refused, "inclusive_scan: the output holds 3 elements, but the input has 4",
                bf::host::inclusive_scan(all, all.first(3)));
  CHECK_REFUSED(Refused, "overlap in part (they start 1 element apart)",
                bf::host::exclusive_scan(all.first(3), all.last(3)));
  CHECK_REFUSED(Refused, "overlap", bf::host::sort_by_key(all.first(3), all.last(3)));
  CHECK_REFUSED(Refused, "sorted whole", bf::host::sort(all, {.end_bit = 8}));
  check_bits(data, {3, 2, 1, 0});
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
