#include <functional>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/counted");

/// Capacities and counts that fall on different sides of the tiles and of the choice of kernels.
std::vector<std::pair<std::size_t, u32>> capacities_and_counts() {
  std::vector<std::pair<std::size_t, u32>> pairs;
  for (const std::size_t capacity : sizes({1, 300, 8192, 70'001, 600'000})) {
    for (const std::size_t count :
         {std::size_t{0}, std::size_t{1}, std::size_t{4096}, capacity / 3, capacity}) {
      if (count <= capacity) pairs.emplace_back(capacity, static_cast<u32>(count));
    }
  }
  return pairs;
}

/// Random values, of which the first `count` count.
template <class T>
struct Counted {
  Counted(bf::Queue& queue, std::size_t capacity, u32 count, const bf::Span<const u32>& on_device,
          u64 seed)
      : all{random_values<T>(capacity, seed)},
        first{part_of(all, 0, count)},
        fenced{queue, all, seed % 4},
        span{fenced.span(), on_device} {}

  void check_starts_with(const std::vector<T>& wanted) {
    check_result(fenced.read(), starting_with(wanted, all));
  }

  std::vector<T> all;
  std::vector<T> first;
  Fenced<T> fenced;
  bf::CountedSpan<T> span;
};

using CountedCheck = std::function<void(bf::Queue&, Counted<f32>&, Counted<u32>&)>;

void for_each_count(const CountedCheck& check) {
  bf::Queue queue{device()};
  for (const auto& [capacity, count] : capacities_and_counts()) {
    const std::string trace = std::to_string(count) + " of " + std::to_string(capacity);
    INFO(trace);
    const bf::Buffer<u32> on_device = bf::to_device(queue, std::vector{count});
    Counted<f32> reals{queue, capacity, count, on_device, capacity};
    Counted<u32> words{queue, capacity, count, on_device, count};
    check(queue, reals, words);
  }
}

auto doubling_kernel() {
  static const auto kernel = bf::Program{device(), R"(
    KERNEL void twice(GLOBAL f32* x, const Length n) {
      if (global_id(0) < n) x[global_id(0)] *= 2;
    })"}
                                 .kernel<bf::Span<f32>, bf::Length>("twice");
  return kernel;
}

static_assert(!std::convertible_to<bf::CountedSpan<f32>, bf::Span<const f32>>,
              "the count would be lost");

TEST_CASE("a kernel's Length is a count on the device or a size") {
  for_each_count([](bf::Queue& queue, Counted<f32>& x, Counted<u32>&) {
    doubling_kernel()(queue, x.span.length(), x.span, x.span.length());
    doubling_kernel()(queue, x.span.capacity(), x.span, x.first.size());
    const auto wanted = tabulated(x.first.size(), [&](std::size_t i) { return 4 * x.first[i]; });
    x.check_starts_with(wanted);
    check_bits(bf::to_host(queue, x.span), wanted);
  });
}

TEST_CASE("counted scans and reductions have the bits of the host-sized call") {
  for_each_count([](bf::Queue& queue, Counted<f32>& x, Counted<u32>& words) {
    const std::vector<f32> wanted = prefixes(x.first);
    check_result<f32>({bf::reduce(queue, x.span)}, {wanted.back()});
    CHECK_EQ(bf::argmax(queue, x.span).index, std::ranges::max_element(x.first) - x.first.begin());
    Fenced<f32> total{queue, {77}};
    bf::exclusive_scan(queue, x.span, x.fenced, {.total = total.span()});
    x.check_starts_with(exclusive_part(wanted));
    check_result(total.read(), {wanted.back()});
    bf::inclusive_scan(queue, words.fenced, words.span, {.initial = 5});
    words.check_starts_with(inclusive_part(prefixes(words.first, bf::Op::sum, {5})));
  });
}

TEST_CASE("[large] a short count in a long span scans alone") {
  bf::Queue queue{device()};
  for (const u32 count : {0U, 5U, 20'000U, 1'048'576U, 4'194'305U}) {
    const bf::Buffer<u32> on_device = bf::to_device(queue, std::vector{count});
    Counted<f32> x{queue, 5'000'000, count, on_device, 4};
    check_result<f32>({bf::reduce(queue, x.span)}, {prefixes(x.first).back()});
    bf::inclusive_scan(queue, x.span, x.span);
    x.check_starts_with(inclusive_part(prefixes(x.first)));
  }
}

TEST_CASE("counted sorts leave the tail after an odd or an even number of passes") {
  for (const int bits : {4, 8, 32}) {
    for_each_count([&](bf::Queue& queue, Counted<f32>& values, Counted<u32>& keys) {
      bf::sort_by_key(queue, keys.span, values.fenced, {.end_bit = bits});
      const std::vector<u32> order = sorted_order(keys.first, {.end_bit = bits});
      keys.check_starts_with(gathered(keys.first, order));
      values.check_starts_with(gathered(values.first, order));
    });
  }
}

TEST_CASE("[large] a count in a long span sorts alone") {
  bf::Queue queue{device()};
  const std::vector<u64> all = random_keys<u64>(4'200'007);
  for (const u32 count : {0U, 5U, 1'000'003U}) {
    bf::Buffer<u64> keys = bf::to_device(queue, all);
    bf::sort(queue, bf::counted(keys, bf::to_device(queue, std::vector{count})));
    std::vector<u64> wanted = all;
    std::sort(wanted.begin(), wanted.begin() + count);
    check_result(bf::to_host(queue, keys), wanted);
  }
}

TEST_CASE("counted argsort feeds gather and scatter and search") {
  for_each_count([](bf::Queue& queue, Counted<f32>& x, Counted<u32>& order) {
    const std::vector<u32> wanted = sorted_order(x.first);
    bf::argsort(queue, x.span, order.fenced);
    order.check_starts_with(wanted);
    Fenced<f32> sorted{queue, x.all};
    bf::gather(queue, x.span, order.span, sorted);
    const std::vector<f32> ascending = gathered(x.first, wanted);
    check_result(sorted.read(), starting_with(ascending, x.all));
    bf::transform(queue, "0", x.span);
    bf::scatter(queue, sorted, order.span, x.span);
    x.check_starts_with(x.first);

    const bf::Buffer<u32> count =
        bf::to_device(queue, std::vector{static_cast<u32>(wanted.size())});
    bf::lower_bound(queue, bf::counted(sorted, count), x.span, order.fenced);
    order.check_starts_with(tabulated(wanted.size(), [&](std::size_t i) {
      return static_cast<u32>(std::ranges::lower_bound(ascending, x.first[i]) - ascending.begin());
    }));
  });
}

TEST_CASE("counted selections and histograms see only the elements that count") {
  for_each_count([](bf::Queue& queue, Counted<f32>&, Counted<u32>& words) {
    std::vector<u32> wanted = words.first;
    const std::size_t high =
        std::ranges::stable_partition(wanted, [](u32 x) { return x < 1U << 31U; }).size();
    const std::size_t low = wanted.size() - high;
    check_result(bf::to_host(queue, bf::select(queue, words.span, "x >> 31 == 0")),
                 part_of(wanted, 0, low));
    Fenced<u32> output{queue, words.all};
    CHECK_EQ(bf::partition(queue, words.span, "x >> 31 == 0", output), low);
    check_result(output.read(), starting_with(wanted, words.all));
    bf::Buffer<u64> counts{queue, 2};
    bf::histogram(queue, words.span, counts, 0, i64{1} << 32U);
    check_result(bf::to_host(queue, counts), {low, high});
  });
}

TEST_CASE("counted runs and segments end at the count") {
  for_each_count([](bf::Queue& queue, Counted<f32>& x, Counted<u32>& words) {
    const bf::Buffer<i32> one_run = bf::to_device(queue, std::vector<i32>(x.all.size()));
    const std::size_t runs = x.first.empty() ? 0 : 1;
    check_result(bf::to_host(queue, bf::reduce_by_key(queue, one_run, x.span).values),
                 std::vector(runs, prefixes(x.first).back()));

    // The second segment would be wrong if it counted.
    const bf::Buffer<i32> offsets =
        bf::to_device(queue, std::vector{0, static_cast<i32>(x.first.size()), -1});
    bf::Buffer<f32> sums = bf::to_device(queue, std::vector{7.0F, 7.0F});
    bf::segmented_reduce(queue, x.span, offsets,
                         bf::counted(sums, bf::to_device(queue, std::vector{1})));
    check_result(bf::to_host(queue, sums), {prefixes(x.first).back(), 7});
    bf::segmented_sort(queue, x.span, offsets.subspan(0, 2));
    x.check_starts_with(gathered(x.first, sorted_order(x.first)));

    bf::inclusive_scan_by_key(queue, one_run, words.span, words.fenced);
    words.check_starts_with(inclusive_part(prefixes(words.first)));
  });
}

TEST_CASE("[large] a chain of counted calls is queued without a wait") {
  bf::Queue queue{device()};
  const bf::Buffer<u32> values = bf::to_device(queue, random_values<u32>(50'000));
  bf::Buffer<u32> kept{queue, values.size()};
  bf::Buffer<u32> keys{queue, values.size()};
  bf::Buffer<u32> sums{queue, values.size()};
  bf::Buffer<u64> counts{queue, 2};
  const auto list = bf::counted(kept, counts.subspan(0, 1));
  const auto chain = [&] {
    bf::select(queue, values, "x >> 31 == 0", kept, counts.subspan(0, 1));
    bf::transform(queue, {"x % 3", {{"x", list}}}, kept);
    bf::sort(queue, list);
    bf::reduce_by_key(queue, list, list, keys, sums, counts.subspan(1));
  };
  chain();
  queue.finish();

  // The vendor's own calls may wait, but a counted call never goes to them.
  keep_busy(queue);
  const bf::Event busy = queue.record();
  chain();
  CHECK_FALSE(busy.done());

  std::vector<u32> wanted(3);
  for (const u32 x : bf::to_host(queue, values)) wanted[x % 3] += x >> 31U == 0 ? x % 3 : 0;
  check_bits(bf::to_host(queue, bf::counted(sums, counts.subspan(1))), wanted);
}

TEST_CASE("a count above the capacity raises a fault and reaches nothing beyond") {
  bf::Queue queue{device()};
  Fenced<f32> data{queue, {3, 1, 2}};
  const bf::Buffer<i32> negative = bf::to_device(queue, std::vector{-1});
  const bf::Buffer<u64> upper_half = bf::to_device(queue, std::vector{(u64{1} << 32U) + 1});
  const std::string cause = ": a count on the device is above its capacity";
  for (const bf::CountedSpan<f32>& list :
       {bf::counted(data, negative), bf::counted(data, upper_half)}) {
    CHECK_FAULT(queue, "twice" + cause, 3, doubling_kernel()(queue, 40, list, list.length()));
    CHECK_FAULT(queue, "sort" + cause, 3, bf::sort(queue, list));
    CHECK_FAULT(queue, "inclusive_scan" + cause, 3, bf::inclusive_scan(queue, list, list));
    CHECK_REFUSED(bf::KernelFault, "to_host" + cause, bf::to_host(queue, list));
  }
  CHECK_EQ(data.read().size(), 3);
}

TEST_CASE("a count is one element that the call does not write and that its spans share") {
  bf::Queue queue{device()};
  bf::Buffer<u32> a{queue, 4};
  bf::Buffer<u32> b{queue, 4};
  bf::Buffer<u32> counts{queue, 2};
  const auto list = bf::counted(a, counts.subspan(1));
  CHECK_REFUSED(bf::InvalidArgument, "counted: the count holds 2 elements", bf::counted(a, counts));
  CHECK_REFUSED(bf::InvalidArgument, "the key span and the value span have different counts",
                bf::sort_by_key(queue, list, bf::counted(b, counts.subspan(0, 1))));
  CHECK_REFUSED(bf::InvalidArgument, "select: the count of a counted span and the count overlap",
                bf::select(queue, list, "x", b, counts.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument, "overlap", bf::sort(queue, bf::counted(a, a.subspan(3))));
  CHECK_REFUSED(bf::InvalidArgument, "takes Length, but the C++ signature has u64",
                bf::Program{device(), "KERNEL void f(Length n) {}"}.kernel<u64>("f"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
