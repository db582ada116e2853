#include <future>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/mirrored");

template <class T>
bf::MirroredVector<T> mirrored(const std::vector<T>& values,
                               const std::optional<bf::Device>& on = device()) {
  return {on, values};
}

auto contents(const bf::MirroredRange auto& range) {
  const std::span elements = range.read_host();
  return std::vector(elements.begin(), elements.end());
}

template <class T>
void check_traffic(const bf::MirroredVector<T>& vector, std::size_t to_device,
                   std::size_t to_host) {
  CHECK_EQ(vector.traffic().to_device_bytes, to_device * sizeof(T));
  CHECK_EQ(vector.traffic().to_host_bytes, to_host * sizeof(T));
}

TEST_CASE("a mirrored vector moves only what is stale") {
  bf::Queue queue{device()};
  bf::MirroredVector<i32> vector(6, 7);
  check_bits(contents(bf::MirroredVector<i32>{6, 7}), {6, 7});
  CHECK(vector.device() == device());
  check_bits(contents(vector), {7, 7, 7, 7, 7, 7});
  check_traffic(vector, 0, 0);

  bf::fill(queue, vector.part(0, 2).overwrite_device(queue), 1);
  check_traffic(vector, 0, 0);
  CHECK_EQ(bf::reduce(queue, std::as_const(vector).read_device(queue)), 30);
  CHECK_EQ(bf::reduce(queue, vector.read_device(queue)), 30);
  check_traffic(vector, 4, 0);

  vector.part(1, 2).write_host()[0] += 10;
  check_traffic(vector, 4, 1);
  const bf::Span<i32> all = vector.write_device(queue);
  bf::inclusive_scan(queue, all, all);
  check_traffic(vector, 6, 1);
  vector.part(5).overwrite_host()[0] = -1;
  check_result(contents(vector), {1, 12, 19, 26, 33, -1});
  check_traffic(vector, 6, 6);
}

/// A mirrored vector as plainly as can be: a flag for each element and side.
struct MirrorModel {
  std::vector<u32> values;
  std::array<std::vector<bool>, 2> stale;
  std::array<std::size_t, 2> moved{};

  void resize(std::size_t size, u32 value) {
    values.resize(size, value);
    stale[0].resize(size, false);
    stale[1].resize(size, true);
  }

  std::span<u32> access(std::size_t offset, std::size_t count, std::size_t side, bool reads,
                        bool writes) {
    for (std::size_t i = offset; i < offset + count; ++i) {
      moved.at(side) += reads && stale.at(side)[i] ? 1U : 0U;
      stale.at(side)[i] = false;
      if (writes) stale.at(1 - side)[i] = true;
    }
    return std::span{values}.subspan(offset, count);
  }
};

void access_at_random(std::mt19937& random, bf::Queue& queue, bf::MirroredVector<u32>& vector,
                      MirrorModel& model) {
  const std::size_t offset = random() % (vector.size() + 1);
  const bf::MirroredPart<u32> part = vector.part(offset, random() % (vector.size() - offset + 1));
  const std::size_t side = random() % 2;
  const bool reads = random() % 3 != 0;
  const bool writes = !reads || random() % 2 == 0;
  const std::span expected = model.access(offset, part.size(), side, reads, writes);
  if (!writes) {
    check_bits(side == 0 ? contents(part) : bf::to_host(queue, part.read_device(queue)),
               {expected.begin(), expected.end()});
  } else if (!reads) {
    const auto value = static_cast<u32>(random());
    std::ranges::fill(expected, value);
    if (side == 0) std::ranges::fill(part.overwrite_host(), value);
    if (side == 1) bf::fill(queue, part.overwrite_device(queue), value);
  } else {
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    if (side == 0) bf::host::inclusive_scan(part.read_host(), part.write_host());
    if (side == 1) bf::inclusive_scan(queue, part.read_device(queue), part.write_device(queue));
  }
}

TEST_CASE("random accesses and resizes from two queues match a model") {
  for (const std::size_t largest : sizes({40, 50'000})) {
    std::array queues{bf::Queue{device()}, bf::Queue{device()}};
    bf::MirroredVector<u32> vector{device(), 0};
    MirrorModel model;
    std::mt19937 random{5};
    for (u32 step = 1; step < 400; ++step) {
      if (step % 16 == 1) {
        model.resize(random() % largest, step);
        vector.resize(model.values.size(), step);
      }
      access_at_random(random, queues.at(random() % 2), vector, model);
    }
    check_traffic(vector, model.moved[1], model.moved[0]);
    check_bits(contents(vector), model.values);
  }
}

TEST_CASE("[large] two queues write disjoint parts of one vector") {
  bf::Queue busy{device()};
  bf::Queue other{device()};
  bf::MirroredVector<i32> vector = mirrored<i32>({5, 5});
  const bf::Span<i32> low = vector.part(0, 1).write_device(busy);
  const bf::Span<i32> high = vector.part(1).write_device(other);
  keep_busy(busy);
  bf::fill(busy, low, 0);
  bf::fill(other, high, -1);
  check_bits(contents(vector), {0, -1});
}

TEST_CASE("a vector that grows by one fits where an exact copy does") {
  bf::Queue queue{device()};
  bf::MirroredVector<u8> vector{device(), 10'000, 1};
  static_cast<void>(vector.read_device(queue));
  const Squeeze squeeze{11'000};
  vector.resize(10'001, 2);
  check_bits(bf::to_host(queue, vector.read_device(queue).subspan(9999)), {1, 2});
}

TEST_CASE("[large] a mirrored vector orders its sides and its queues") {
  bf::Queue busy{device()};
  bf::Queue other{device()};
  bf::MirroredVector<u32> vector{device(), 100'000, 1};
  bf::Buffer<u32> sum{busy, 1};
  bf::reduce(busy, vector.read_device(busy), sum);

  std::ranges::fill(vector.overwrite_host(), 2);
  keep_busy(busy);
  bf::reduce(busy, vector.read_device(busy), sum);
  std::ranges::fill(vector.overwrite_host(), 3);
  check_bits(bf::to_host(busy, sum), {200'000});

  keep_busy(busy);
  bf::fill(busy, vector.overwrite_device(busy), 4);
  CHECK_EQ(bf::reduce(other, vector.read_device(other)), 400'000);

  keep_busy(busy);
  bf::reduce(busy, vector.read_device(busy), sum);
  bf::fill(other, vector.overwrite_device(other), 0);
  check_bits(bf::to_host(busy, sum), {400'000});
}

TEST_CASE("threads read one mirrored vector after its queue is gone") {
  bf::MirroredVector<i32> vector{device(), 100};
  {
    bf::Queue queue{device()};
    bf::fill(queue, vector.overwrite_device(queue), 5);
  }
  const auto read = [&shared = std::as_const(vector)] {
    return bf::host::reduce(shared.read_host());
  };
  std::future<i32> elsewhere = std::async(std::launch::async, read);
  CHECK_EQ(read(), 500);
  CHECK_EQ(elsewhere.get(), 500);
  check_traffic(vector, 0, 100);
}

TEST_CASE("reading a mirrored vector throws its queue's fault") {
  bf::Queue queue{device()};
  bf::MirroredVector<i32> vector{device(), 1};
  bf::Program{device(), "KERNEL void k(GLOBAL i32* x, Fault f) { *x = 4; raise_fault(f, 0); }"}
      .kernel<bf::Span<i32>, bf::Fault>("k")(queue, bf::Range{1}.in_groups_of(1),
                                             vector.write_device(queue), {"bad"});
  bf::Queue reader{device()};
  CHECK_REFUSED(bf::KernelFault, "k: bad", bf::to_host(reader, vector.read_device(reader)));
  CHECK_REFUSED(bf::KernelFault, "k: bad", vector.read_host());
  check_bits(contents(vector), {4});
}

TEST_CASE("a mirrored vector refuses bad parts and sizes and changes nothing") {
  bf::Queue queue{device()};
  bf::MirroredVector<i64> vector = mirrored<i64>({1, 2, 3});
  const bf::MirroredPart<const i64> tail = vector.part(1);
  CHECK_REFUSED(bf::InvalidArgument, "part: asked for 3 elements at offset 1", vector.part(1, 3));
  CHECK_REFUSED(bf::InvalidArgument, "overflow", vector.resize(~std::size_t{0}));
  CHECK_REFUSED(bf::OutOfMemory, "on the host", vector.resize(std::size_t{1} << 58U));
  vector.resize(2);
  CHECK_REFUSED(bf::InvalidArgument, "has shrunk to 2", tail.read_host());
  CHECK_REFUSED(bf::InvalidArgument, "has shrunk to 2", tail.read_device(queue));

  const bf::MirroredVector<i64> taken = std::move(vector);
  check_bits(contents(taken), {1, 2});
  CHECK(vector.read_host().empty());  // NOLINT(bugprone-use-after-move): that is the case
}

TEST_CASE_TEMPLATE("parts of mirrored vectors scan and sort alike on either side", T, i32, f32,
                   f64) {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 20'000);
  const std::vector<T> values = random_values<T>(size + 3);
  const std::vector<T> middle(values.begin() + 1, values.end() - 2);
  const std::vector<T> sums = prefixes<T>(middle, bf::Op::sum, T{2});
  const std::vector<u32> order = sorted_order(middle, {bf::Order::descending});
  for (const auto& [site, side] : {std::pair{bf::Site::host(), bf::Side::host},
                                   std::pair{bf::Site::device(queue), bf::Side::device},
                                   std::pair{bf::Site::either(queue), bf::Side::device}}) {
    bf::MirroredVector<T> in = mirrored(values);
    bf::MirroredVector<T> out{device(), size + 31, T{9}};
    CHECK(bf::exclusive_scan(site, std::as_const(in).part(1, size), out.part(31),
                             {.initial = T{2}, .total = out.part(0, 1)}) == side);
    check_traffic(in, side == bf::Side::device ? size : 0, 0);
    check_traffic(out, 0, 0);
    check_result(contents(out.part(31)), exclusive_part(sums));
    check_result(contents(out.part(0, 2)), {sums.back(), T{9}});

    bf::MirroredVector<u32> sources = mirrored(indices(size));
    CHECK(bf::sort_by_key(site, in.part(1, size), sources, {bf::Order::descending}) == side);
    check_result(contents(sources), order);
    CHECK(bf::inclusive_scan(site, in.part(1, size), in.part(1, size)) == side);
    check_result(contents(in.part(1, size)), inclusive_part(prefixes(gathered(middle, order))));
    check_bits(contents(in.part(size + 1)), {values.end() - 2, values.end()});

    const std::vector<T> before = contents(in);
    CHECK_REFUSED(bf::InvalidArgument, "overlap in part",
                  bf::inclusive_scan(site, in.part(0, 2), in.part(1, 2)));
    CHECK_REFUSED(bf::InvalidArgument, "the value span holds", bf::sort_by_key(site, in, sources));
    CHECK(bf::sort(site, in.part(2, 0)) == side);
    CHECK(bf::sort(site, in) == side);
    check_result(contents(in), gathered(before, sorted_order(before)));
  }
}

TEST_CASE("a vector without a device works on the host") {
  bf::Queue queue{device()};
  std::optional<bf::Queue> none;
  bf::MirroredVector<i32> vector = mirrored<i32>({3, 1, 2}, std::nullopt);
  CHECK_FALSE(vector.device());
  CHECK_REFUSED(bf::InvalidArgument, "on the host alone", vector.overwrite_device(queue));
  CHECK_REFUSED(bf::InvalidArgument, "sort: the vector is on the host alone",
                bf::sort(bf::Site::device(queue), vector));
  CHECK(bf::sort(bf::Site::either(queue), vector) == bf::Side::host);
  CHECK(bf::inclusive_scan(bf::Site::either(none), vector, vector) == bf::Side::host);
  check_bits(contents(vector), {1, 3, 6});
}

TEST_CASE(
    "[own scratch] at any shortage of device memory the host takes over with the data intact") {
  const std::size_t size = std::min<std::size_t>(max_size(), 20'000);
  const std::vector<u32> values = random_values<u32>(size);
  bf::Side side = bf::Side::host;
  std::size_t extra = 0;
  for (; side == bf::Side::host; extra += 2 * size) {
    bf::Queue queue{device()};
    bf::MirroredVector<u32> keys{device(), size};
    bf::upload(queue, values, keys.overwrite_device(queue));
    bf::MirroredVector<u32> sources = mirrored(indices(size));
    const Squeeze squeeze{extra};
    if (extra == 0) {
      CHECK_REFUSED(bf::OutOfMemory, "inclusive_scan: cannot",
                    bf::inclusive_scan(bf::Site::device(queue), keys, sources));
    }
    side = bf::sort_by_key(bf::Site::either(queue), keys, sources);
    check_bits(contents(sources), sorted_order(values));
    check_bits(contents(keys), gathered(values, sorted_order(values)));
  }
  CHECK_GT(extra, 12 * size);
}

TEST_CASE("doubles scan on the host if the device has none") {
  bf::Queue queue{device()};
  bf::MirroredVector<f64> in = mirrored<f64>({0.5, 0.25});
  bf::MirroredVector<f64> out = mirrored<f64>({7, 8});
  if (!device().info().fp64) {
    CHECK_REFUSED(bf::Unsupported, "double precision",
                  bf::inclusive_scan(bf::Site::device(queue), in, out));
    check_bits(contents(out), {7, 8});
  }
  CHECK_EQ(bf::inclusive_scan(bf::Site::either(queue), in, out) == bf::Side::device,
           device().info().fp64);
  check_result(contents(out), {0.5, 0.75});
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
