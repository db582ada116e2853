#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/memory");

static_assert(bf::WritableDeviceRange<bf::Buffer<f32>> &&
              bf::WritableDeviceRange<const bf::Span<f32>>);
static_assert(bf::DeviceRange<const bf::Buffer<f32>> &&
              !bf::WritableDeviceRange<const bf::Buffer<f32>>);
static_assert(!bf::WritableDeviceRange<bf::Span<const f32>> && !bf::DeviceRange<std::vector<f32>>);
static_assert(!std::is_convertible_v<bf::Span<const f32>, bf::Span<f32>>);
static_assert(!std::is_copy_constructible_v<bf::Buffer<f32>>);

TEST_CASE_TEMPLATE("upload and copy and fill touch their span alone", T, u8, u16, f32, u64,
                   Record<3>, Record<12>, Record<16>, Record<260>) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1, 1025, 40'001})) {
    for (const std::size_t offset : {0U, 1U, 3U, 31U}) {
      INFO(size, " elements at offset ", offset);
      const std::vector<T> values = random_values<T>(size, 5);
      Fenced<T> first{queue, std::vector<T>(size), offset};
      Fenced<T> second{queue, std::vector<T>(size), 31 - offset};
      bf::upload(queue, values, first);
      bf::copy(queue, first, second);
      check_result(second.read(), values);

      const T pattern = random_values<T>(1, offset).front();
      bf::fill(queue, first, pattern);
      check_result(first.read(), std::vector<T>(size, pattern));
      bf::fill(queue, first, T{});
      check_bits(first.read(), std::vector<T>(size));
    }
  }
}

TEST_CASE("[large] an upload has consumed the host's data when it returns") {
  bf::Queue queue{device()};
  for (const std::size_t size : {10U, 100'000U, 6'000'000U}) {
    const std::vector<u32> values = random_values<u32>(size);
    std::vector<u32> host = values;
    bf::Buffer<u32> buffer{queue, size};
    keep_busy(queue);
    bf::upload(queue, host, buffer);
    std::ranges::fill(host, 0);
    check_bits(bf::to_host(queue, buffer), values);
  }
}

TEST_CASE("transfers refuse wrong sizes and partial overlap and change nothing") {
  bf::Queue queue{device()};
  std::vector<i32> host{1, 2, 3, 4};
  bf::Buffer<i32> data = bf::to_device(queue, host);
  CHECK_REFUSED(bf::InvalidArgument,
                "upload: the destination holds 3 elements, but the source has 4",
                bf::upload(queue, host, data.subspan(1)));
  CHECK_REFUSED(bf::InvalidArgument,
                "download: the source holds 1 element, but the destination has 4",
                bf::download(queue, data.subspan(3), host));
  CHECK_REFUSED(bf::InvalidArgument, "copy: the destination holds 1 element",
                bf::copy(queue, data.subspan(0, 2), data.subspan(3)));
  CHECK_REFUSED(bf::InvalidArgument, "overlap in part",
                bf::copy(queue, data.subspan(0, 3), data.subspan(1)));
  bf::copy(queue, data, data);
  check_bits(bf::to_host(queue, data), {1, 2, 3, 4});
  bf::copy(queue, data.subspan(2), data.subspan(0, 2));
  check_bits(bf::to_host(queue, data), {3, 4, 3, 4});
}

TEST_CASE("a subspan may reach the end but not pass it") {
  bf::Queue queue{device()};
  const bf::Buffer<i32> data{queue, 4};
  CHECK(data.subspan(4).empty());
  CHECK_EQ(data.subspan(1, 3).subspan(1).size_bytes(), 8);
  CHECK_REFUSED(bf::InvalidArgument, "3 elements at offset 2, but there are only 4",
                data.subspan(2, 3));
  CHECK_REFUSED(bf::InvalidArgument, "at offset 5", data.subspan(5));
  CHECK_REFUSED(bf::InvalidArgument, "at offset 2", data.subspan(2, ~std::size_t{0}));
}

TEST_CASE("resizing keeps the elements and leaves earlier spans valid") {
  bf::Queue queue{device()};
  bf::Buffer<i32> data;
  data.resize(queue, 3);
  bf::upload(queue, std::vector{1, 2, 3}, data);
  const bf::Span<i32> before = data;
  data.resize(queue, 1000);
  CHECK_EQ(data.size(), 1000);
  data.resize(queue, 2);
  CHECK_EQ(data.capacity(), 1000);
  check_bits(bf::to_host(queue, data), {1, 2});
  check_bits(bf::to_host(queue, before), {1, 2, 3});
}

TEST_CASE("moving leaves a buffer empty and a queue refused") {
  bf::Queue queue{device()};
  bf::Buffer<i32> first = bf::to_device(queue, std::vector{7});
  const bf::Buffer<i32> second = std::move(first);
  bf::Queue moved = std::move(queue);
  check_bits(bf::to_host(moved, second), {7});
  // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move): that is the case
  CHECK_EQ(first.capacity(), 0);
  CHECK(bf::to_host(moved, first).empty());
  CHECK_REFUSED(bf::InvalidArgument, "moved from", queue.finish());
  // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
}

TEST_CASE("a span outlives its buffer and a buffer outlives its queue") {
  const std::vector<u32> values = random_values<u32>(1000);
  bf::Span<u32> span;
  {
    bf::Queue first{bf::default_device()};
    span = bf::to_device(first, values).subspan(0);
  }
  bf::Queue queue{device()};
  bf::Buffer<u32> same_size{queue, values.size()};
  bf::fill(queue, same_size, 0U);
  check_bits(bf::to_host(queue, span), values);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
