#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/transfers");

TEST_CASE_TEMPLATE("a mapping reads and writes its span alone", T, u8, f32, Record<12>) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 200, 100'000})) {
    std::vector<T> values = random_values<T>(size);
    Fenced<T> data{queue, values, 31};
    {
      const bf::Mapping<const T> mapped = bf::map_read(queue, data);
      check_bits({mapped.begin(), mapped.end()}, values);
    }
    std::ranges::reverse(values);
    {
      const bf::Mapping<T> mapped = bf::map_write(queue, data);
      std::ranges::reverse(mapped);
    }
    check_result(data.read(), values);

    values = random_values<T>(size, 2);
    bf::Mapping<T> mapped = bf::map_overwrite(queue, data);
    std::ranges::copy(values, mapped.begin());
    mapped.unmap();
    CHECK(mapped.empty());
    check_result(data.read(), values);
  }
}

TEST_CASE("all work on a mapped buffer is refused") {
  bf::Queue queue{device()};
  bf::Buffer<i32> data = bf::to_device(queue, std::vector{3, 2, 1});
  const auto touch =
      bf::Program{device(), "KERNEL void touch(GLOBAL i32* x) {}"}.kernel<bf::Span<i32>>("touch");
  bf::Mapping<i32> first = bf::map_write(queue, data.subspan(0, 1));
  bf::Mapping<i32> mapped = std::move(first);
  using Refused = bf::InvalidArgument;
  CHECK_REFUSED(Refused, "sort: the key span is in a buffer that is mapped", bf::sort(queue, data));
  CHECK_REFUSED(Refused, "is mapped", bf::inclusive_scan(queue, data, data));
  CHECK_REFUSED(Refused, "is mapped", bf::fill(queue, data.subspan(2), 0));
  CHECK_REFUSED(Refused, "is mapped", bf::to_host(queue, data));
  CHECK_REFUSED(Refused, "is mapped", touch(queue, 1, data));
  CHECK_REFUSED(Refused, "is mapped", data.resize(queue, 1000));
  CHECK_REFUSED(Refused, "is mapped", bf::map_read(queue, data));
  mapped[0] = 9;
  mapped = {};
  check_bits(bf::to_host(queue, data), {9, 2, 1});
}

TEST_CASE("a mapping outlives its queue and its buffer") {
  bf::Queue other{device()};
  bf::Buffer<i32> kept{other, 1};
  bf::Mapping<i32> written;
  bf::Mapping<const i32> read;
  {
    bf::Queue queue{device()};
    written = bf::map_overwrite(queue, kept);
    read = bf::map_read(queue, bf::to_device(queue, std::vector{8}));
  }
  bf::fill(other, bf::Buffer<i32>{other, 1}, 0);
  other.finish();
  written[0] = read[0];
  written.unmap();
  check_bits(bf::to_host(other, kept), {8});
}

TEST_CASE("a fault leaves nothing mapped") {
  bf::Queue queue{device()};
  bf::Buffer<i32> data = bf::to_device(queue, std::vector{1});
  bf::Program{device(), "KERNEL void k(Fault f) { raise_fault(f, 0); }"}.kernel<bf::Fault>("k")(
      queue, 1, {"bad"});
  CHECK_REFUSED(bf::KernelFault, "k: bad", bf::map_read(queue, data));
  CHECK_EQ(bf::map_read(queue, data)[0], 1);
}

TEST_CASE("[large] transfers of pinned memory return before the queue reaches them") {
  bf::Queue queue{device()};
  const std::vector<u64> values = random_values<u64>(3'000'000);
  bf::PinnedBuffer<u64> from{device(), values.size()};
  bf::PinnedBuffer<u64> to{device(), values.size()};
  std::ranges::copy(values, from.begin());
  Fenced<u64> data{queue, std::vector<u64>(values.size()), 3};

  keep_busy(queue);
  const bf::Event idle = queue.record();
  const bf::Event sent = bf::upload_async(queue, from, data);
  const bf::Event received = bf::download_async(queue, data, to);
  CHECK_FALSE(idle.done());
  received.wait();
  CHECK(sent.done());
  check_bits({to.begin(), to.end()}, values);
  check_bits(data.read(), values);

  keep_busy(queue);
  std::ranges::fill(from, 1);
  bf::upload(queue, from, data);
  std::ranges::fill(from, 2);
  CHECK_EQ(bf::reduce(queue, data), values.size());
}

TEST_CASE("asynchronous transfers take any memory and refuse wrong sizes") {
  bf::Queue queue{device()};
  const std::vector<i32> from{4, 5};
  std::vector<i32> to(2);
  bf::Buffer<i32> data{queue, 2};
  bf::upload_async(queue, from, data);
  bf::download_async(queue, data, to).wait();
  check_bits(to, from);
  CHECK_REFUSED(bf::InvalidArgument, "upload_async: the destination holds 1 element",
                bf::upload_async(queue, from, data.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument,
                "PinnedBuffer: ", bf::PinnedBuffer<u64>{device(), ~std::size_t{0}});
  bf::upload_async(queue, bf::PinnedBuffer<i32>{device(), 0}, data.subspan(2)).wait();
}

void check_copy_between(bf::Queue& from_queue, bf::Queue& to_queue) {
  for (const std::size_t size : sizes({0, 5, 1'500'000})) {
    const auto values = random_values<Record<12>>(size);
    Fenced<Record<12>> from{from_queue, values, 1};
    Fenced<Record<12>> to{to_queue, std::vector<Record<12>>(size), 3};
    bf::copy(from_queue, from, to_queue, to);
    bf::fill(from_queue, from, {});
    check_bits(to.read(), values);
  }
}

TEST_CASE("a copy between two queues is ordered with both") {
  bf::Queue first{device()};
  bf::Queue second{device()};
  check_copy_between(first, second);
}

TEST_CASE("[two devices] spans are copied between devices both ways") {
  bf::Queue here{device()};
  bf::Queue there{bf::devices()[device().info().index == 0 ? 1 : 0]};
  check_copy_between(here, there);
  check_copy_between(there, here);

  bf::Buffer<i32> data{here, 1};
  CHECK_REFUSED(bf::InvalidArgument, "the source is on device", bf::copy(there, data, here, data));
  bf::MirroredVector<i32> vector{device(), 2};
  CHECK_REFUSED(bf::InvalidArgument, "the vector is on device", vector.read_device(there));
  CHECK(bf::sort(bf::Site::either(there), vector) == bf::Side::host);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
