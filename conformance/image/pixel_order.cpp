#include <numeric>

#include "harness/generator.hpp"
#include "pictures.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("image/pixel_order");

template <class P>
f64 key_of(const P& pixel, bf::Channel by) {
  std::vector<f32> values;
  for (const auto sample : std::bit_cast<Samples<P>>(pixel)) {
    if constexpr (std::same_as<decltype(sample), const bf::Half>) {
      values.push_back(bf::to_float(sample));
    } else {
      values.push_back(static_cast<f32>(sample));
    }
  }
  if (values.size() == 1) return by == bf::Channel::alpha ? 1 : values[0];
  if (by != bf::Channel::luma) return values[static_cast<std::size_t>(by)];
  if (std::same_as<P, bf::u8x4>) return (2126 * values[0]) + (7152 * values[1]) + (722 * values[2]);
  return (0.2126F * values[0]) + (0.7152F * values[1]) + (0.0722F * values[2]);
}

template <class P>
std::vector<u32> order_of(const std::vector<P>& pixels, std::size_t width,
                          const bf::PixelOrderOptions& options) {
  std::vector<std::pair<std::size_t, f64>> keys;
  keys.reserve(pixels.size());
  for (const P& pixel : pixels) {
    const f64 key = key_of(pixel, options.by);
    keys.emplace_back(options.rows ? keys.size() / width : 0,
                      options.order == bf::Order::ascending ? key : -key);
  }
  std::vector<u32> order(pixels.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](u32 index) { return keys[index]; });
  return order;
}

TEST_CASE_TEMPLATE("[strict] an image's order is that of a stable sort, whole or by rows", P, u8,
                   bf::u8x4, bf::Half, bf::f16x4, f32, bf::f32x4, u32) {
  bf::Queue queue{device()};
  std::vector<Frame> all{frames.begin(), frames.end()};
  if (max_size() > 30'000) all.push_back({9001, 3, 1});
  unsigned turn = 0;
  for (const Frame& frame : all) {
    const std::vector<P> pixels = random_pixels<P>(frame.size());
    Picture<P> image{queue, frame, pixels};
    Picture<u32> order{queue, {frame.width, frame.height, frame.offset}};
    for (const bool rows : {false, true}) {
      for (const bf::Order direction : {bf::Order::ascending, bf::Order::descending}) {
        const bf::PixelOrderOptions options{static_cast<bf::Channel>(turn++ % 5), direction, rows};
        INFO(frame.width, " x ", frame.height, ", turn ", turn);
        bf::pixel_order(queue, image.view(), order.view(), options);
        const std::vector<u32> wanted = order_of(pixels, frame.width, options);
        check_result(order.read(), wanted);

        Picture<P> out{queue, frame};
        bf::reorder_pixels(queue, image.view(), order.view(), out.view());
        std::vector<P> moved(pixels.size());
        std::ranges::transform(wanted, moved.begin(), [&](u32 index) { return pixels[index]; });
        check_pixels(out.read(), moved);
      }
    }
  }
}

TEST_CASE("an image's order can be floats or the red of opaque pixels, and puts NaNs last") {
  bf::Queue queue{device()};
  const Frame frame{3, 2, 1};
  Picture<f32> image{queue, frame, {NAN, 0.0F, INFINITY, -0.0F, -NAN, -5}};
  Picture<f32> floats{queue, frame};
  bf::pixel_order(queue, image.view(), floats.view());
  check_result(floats.read(), {5, 1, 3, 2, 0, 4});
  Picture<bf::f32x4> reds{queue, frame};
  bf::pixel_order(queue, image.view(), reds.view(), {.order = bf::Order::descending, .rows = true});
  check_pixels(
      reds.read(),
      {{0, 0, 0, 1}, {2, 0, 0, 1}, {1, 0, 0, 1}, {4, 0, 0, 1}, {3, 0, 0, 1}, {5, 0, 0, 1}});

  Picture<u8> letters{queue, frame, {10, 11, 12, 13, 14, 15}};
  Picture<u8> out{queue, frame};
  bf::reorder_pixels(queue, letters.view(), floats.view(), out.view());
  check_result(out.read(), {15, 11, 13, 12, 10, 14});
  bf::reorder_pixels(queue, letters.view(), reds.view(), out.view());
  check_result(out.read(), {10, 12, 11, 14, 13, 15});
}

TEST_CASE("an order that holds what is no pixel's index raises a fault") {
  bf::Queue queue{device()};
  const Frame frame{2, 2, 1};
  Picture<u8> image{queue, frame};
  Picture<u8> out{queue, frame};
  for (const f32 wrong : {4.0F, -1.0F, 0.5F, 1e20F, NAN}) {
    Picture<f32> order{queue, frame, {3, 0, wrong, wrong}};
    CHECK_FAULT(queue, "reorder_pixels: the order holds what is no pixel's index", 2,
                bf::reorder_pixels(queue, image.view(), order.view(), out.view()));
  }
  CHECK_EQ(out.read().size(), 4);
}

TEST_CASE(
    "[large] the order of more than 2^24 pixels is exact as integers, and refused as floats") {
  bf::Queue queue{device()};
  const std::size_t width = 4097;
  const std::size_t height = 4096;
  std::vector<u8> pixels(width * height, 1);
  pixels.back() = 0;
  const bf::Buffer<u8> buffer = bf::to_device(queue, pixels);
  const bf::ImageView image{buffer, width, height};
  bf::Buffer<u32> order{queue, pixels.size()};
  bf::pixel_order(queue, image, bf::ImageView{order, width, height});
  std::vector<u32> wanted(pixels.size());
  std::iota(wanted.begin() + 1, wanted.end(), 0U);
  wanted.front() = wanted.back() + 1;
  check_bits(bf::to_host(queue, order), wanted);

  bf::Buffer<f32> floats{queue, pixels.size()};
  CHECK_REFUSED(bf::InvalidArgument,
                "pixel_order: the image has 16781312 pixels, but floats number only 2^24 exactly",
                bf::pixel_order(queue, image, bf::ImageView{floats, width, height}));
  bf::pixel_order(queue, image.crop(1, 0, height, height), bf::ImageView{floats, height, height});
  CHECK_EQ(bf::to_host(queue, floats.subspan(0, 1)).front(), 16'777'215.0F);
}

TEST_CASE_TEMPLATE("[random] [strict] an image's order is stable", P, bf::u8x4, bf::Half,
                   bf::f32x4) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const Frame frame = random_frame(generator);
    const std::vector<P> pixels = random_pixels<P>(frame.size());
    Picture<P> image{queue, frame, pixels};
    Picture<u32> order{queue, {frame.width, frame.height, generator.offset(), generator.offset()}};
    const bf::PixelOrderOptions options{static_cast<bf::Channel>(generator.below(5)),
                                        generator.order(), generator.toss()};
    bf::pixel_order(queue, image.view(), order.view(), options);
    check_result(order.read(), order_of(pixels, frame.width, options));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
