#include "pictures.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("image/images");

/// Infinity counts as the next number after the greatest.
f32 value_of_half(u32 bits) {
  const auto exponent = static_cast<int>(bits >> 10U);
  const auto fraction = static_cast<f32>(bits & 0x3ffU);
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

template <class To, class From>
std::vector<To> converted(bf::Queue& queue, const std::vector<From>& pixels) {
  const Frame frame{pixels.size(), 1};
  Picture<To> to{queue, frame};
  bf::copy(queue, Picture<From>{queue, frame, pixels}.view(), to.view());
  return to.read();
}

TEST_CASE("[strict] halves widen exactly and narrow to the nearest, on host and device") {
  std::vector<f32> floats;
  std::vector<bf::Half> halves;
  std::vector<f32> exact;
  const auto add = [&](f32 value, u32 bits) {
    for (const u32 sign : {0U, 0x8000U}) {
      floats.push_back(sign == 0 ? value : -value);
      halves.push_back({static_cast<u16>(bits | sign)});
      exact.push_back(
          std::copysign(bits == 0x7c00 ? INFINITY : value_of_half(bits), floats.back()));
    }
  };
  for (u32 bits = 0; bits < 0x7c00; bits += max_size() < 300'000 ? 127U : 1U) {
    const f32 middle = (value_of_half(bits) + value_of_half(bits + 1)) / 2;
    add(value_of_half(bits), bits);
    add(std::nextafter(middle, 0.0F), bits);
    add(middle, bits + (bits % 2));
    add(std::nextafter(middle, INFINITY), bits + 1);
  }
  add(1e-44F, 0);
  add(3e38F, 0x7c00);
  add(INFINITY, 0x7c00);

  bf::Queue queue{device()};
  check_pixels(converted<bf::Half>(queue, floats), halves);
  check_pixels(converted<f32>(queue, halves), exact);
  CHECK(std::ranges::equal(floats, halves, {}, bf::to_half));
  std::ranges::transform(halves, floats.begin(), bf::to_float);
  check_bits(floats, exact);

  const auto faint_nan = std::bit_cast<f32>(0xff800001U);
  CHECK_EQ(bf::to_half(faint_nan).bits, 0xfe00);
  CHECK(std::isnan(bf::to_float({0x7c01})));
  CHECK(std::isnan(converted<f32>(queue, converted<bf::Half>(queue, std::vector{faint_nan}))[0]));
}

TEST_CASE_TEMPLATE("copying an image keeps its bits and what lies between its rows", P, u8,
                   bf::Half, u32, bf::f16x4, bf::f32x4) {
  bf::Queue queue{device()};
  for (const Frame& frame : frames) {
    const std::vector<P> pixels = random_values<P>(frame.size());
    Picture<P> to{queue, {frame.width, frame.height, frame.offset}};
    bf::copy(queue, bf::ImageView<const P>{Picture<P>{queue, frame, pixels}.view()}, to.view());
    check_pixels(to.read(), pixels);
  }
}

TEST_CASE("[strict] copying an image converts its pixels") {
  bf::Queue queue{device()};
  std::vector<u8> levels(256);
  std::vector<bf::f32x4> greys(256);
  for (std::size_t i = 0; i < 256; ++i) {
    const f32 grey = static_cast<f32>(i) / 255;
    levels[i] = static_cast<u8>(i);
    greys[i] = {grey, grey, grey, 1};
  }
  check_pixels(converted<bf::f32x4>(queue, levels), greys);
  check_pixels(converted<u8>(queue, converted<bf::f16x4>(queue, converted<bf::u8x4>(queue, greys))),
               levels);
  check_pixels(converted<bf::u8x4>(queue, std::vector<bf::f32x4>{{-1, 2, NAN, 0.5F}}),
               {{0, 255, 0, 128}});
  check_pixels(converted<bf::f32x4>(queue, std::vector<u32>{70'000}), {{70'000, 0, 0, 1}});
}

TEST_CASE("a kernel reads an image's edge beyond it, and writes nothing there") {
  bf::Queue queue{device()};
  const auto shift =
      bf::Program{device(), R"(
    #include <bifold/image.kernel>
    KERNEL void shift(ConstImage from, Image to, i32 by) {
      const i32 x = (i32)global_id(0) - 2, y = (i32)global_id(1) - 2;
      f32x4 pixel = image_read(from, x + by, y + by);
      pixel.z = (f32)(image_width(from) * 10 + image_height(from));
      image_write(to, x, y, pixel);
    })"}
          .kernel<bf::ImageView<const bf::f32x4>, bf::ImageView<bf::f32x4>, i32>("shift");

  std::vector<bf::f32x4> places;
  for (const f32 y : {0.0F, 1.0F, 2.0F, 3.0F}) {
    for (const f32 x : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F}) places.push_back({x, y, 0, 1});
  }
  Picture<bf::f32x4> from{queue, {5, 4, 3, 1}, places};
  Picture<bf::f32x4> to{queue, {2, 2, 1}};
  shift(queue, {6, 6}, from.view().crop(1, 2, 3, 2), to.view(), 1);
  check_pixels(to.read(), {{2, 3, 32, 1}, {3, 3, 32, 1}, {2, 3, 32, 1}, {3, 3, 32, 1}});
  shift(queue, {6, 6}, from.view().crop(1, 2, 3, 2), to.view(), -1);
  check_pixels(to.read(), std::vector<bf::f32x4>(4, {1, 2, 32, 1}));
  shift(queue, {6, 6}, from.view().crop(5, 0, 0, 4), to.view(), 0);
  check_pixels(to.read(), std::vector<bf::f32x4>(4, {0, 0, 4, 0}));
}

TEST_CASE("a kernel that writes an image is refused one of const pixels") {
  const bf::Program program{device(),
                            "#include <bifold/image.kernel>\nKERNEL void draw(Image to) {}"};
  CHECK_REFUSED(bf::InvalidArgument, "ConstImage", program.kernel<bf::ImageView<const u8>>("draw"));
}

TEST_CASE("an image view refuses sizes that its span cannot hold") {
  bf::Queue queue{device()};
  bf::Buffer<f32> pixels{queue, 100};
  const bf::ImageView image{pixels, 8, 10, 10};
  CHECK_EQ(image.pixels().size(), 98);
  CHECK_REFUSED(bf::InvalidArgument,
                "ImageView: 11 x 9 pixels at a pitch of 12 take 107, but the span holds 100",
                bf::ImageView{pixels, 11, 9, 12});
  CHECK_REFUSED(bf::InvalidArgument, "the pitch is 7 pixels, but must be at least the width, 8",
                bf::ImageView{pixels, 8, 2, 7});
  CHECK_REFUSED(bf::InvalidArgument, "each side must be below 2^20",
                bf::ImageView{pixels, 0, std::size_t{1} << 20U});
  CHECK_REFUSED(bf::InvalidArgument, "crop: 2 x 1 pixels from (7, 0) pass the edge",
                image.crop(7, 0, 2, 1));
  CHECK_REFUSED(bf::InvalidArgument, "pass the edge", image.crop(0, 2, 1, ~std::size_t{0}));
  CHECK_REFUSED(bf::InvalidArgument, "copy: the destination is 2 x 3, but the source is 3 x 2",
                bf::copy(queue, image.crop(0, 0, 3, 2), image.crop(0, 5, 2, 3)));
  CHECK_REFUSED(bf::InvalidArgument, "overlap",
                bf::copy(queue, image.crop(0, 0, 8, 2), image.crop(0, 1, 8, 2)));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
