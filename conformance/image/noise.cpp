#include "harness/generator.hpp"
#include "pictures.hpp"
#include "primitives/philox.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("image/noise");

u8 with_gain(u8 level, f32 gain) {
  return static_cast<u8>(std::clamp(level + std::nearbyint(static_cast<f64>(gain)), 0.0, 255.0));
}
f32 with_gain(f32 value, f32 gain) { return value + (gain * (1.0F / 255)); }
bf::Half with_gain(bf::Half value, f32 gain) {
  return bf::to_half(with_gain(bf::to_float(value), gain));
}

template <class P>
std::vector<P> with_noise(std::vector<P> pixels, std::size_t width,
                          const bf::NoiseOptions& options) {
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    const auto x = static_cast<u32>(i % width);
    const auto y = static_cast<u32>(i / width);
    const u32 word = philox({x / 4, y, options.frame, 0x6e6f6973}, options.seed).at(x % 4);
    auto samples = std::bit_cast<Samples<P>>(pixels[i]);
    for (std::size_t c = 0; c < std::min<std::size_t>(samples.size(), 3); ++c)
      samples.at(c) = with_gain(samples.at(c), (uniform_of(word) - 0.5F) * options.factor);
    pixels[i] = std::bit_cast<P>(samples);
  }
  return pixels;
}

TEST_CASE_TEMPLATE("[strict] noise depends on the seed, the frame and the position alone", P, u8,
                   bf::u8x4, bf::Half, bf::f16x4, f32, bf::f32x4) {
  bf::Queue queue{device()};
  for (const Frame& frame : frames) {
    INFO(frame.width, " x ", frame.height);
    const std::vector<P> pixels = random_pixels<P>(frame.size());
    Picture<P> image{queue, frame, pixels};
    Picture<P> out{queue, {frame.width, frame.height}};
    for (const f32 factor : {0.0F, 30.0F, 1e6F}) {
      const bf::NoiseOptions options{factor, 0x1234'5678'9abc, 7};
      bf::add_noise(queue, image.view(), out.view(), options);
      check_pixels(out.read(), factor == 0 ? pixels : with_noise(pixels, frame.width, options));
    }
    bf::add_noise(queue, image.view(), image.view());
    check_pixels(image.read(), with_noise(pixels, frame.width, {.factor = 30}));
  }
}

TEST_CASE("noise on flat grey is everywhere, has no bias, is new each frame and keeps alpha") {
  bf::Queue queue{device()};
  const Frame frame{127, std::min<std::size_t>(max_size() / 127, 400)};
  Picture<bf::u8x4> grey{queue, frame, std::vector<bf::u8x4>(frame.size(), {128, 128, 128, 77})};
  Picture<bf::u8x4> out{queue, frame};
  bf::add_noise(queue, grey.view(), out.view(), {.frame = 1});
  const std::vector<bf::u8x4> before = out.read();
  bf::add_noise(queue, grey.view(), out.view(), {.frame = 2});
  const std::vector<bf::u8x4> after = out.read();
  CHECK(std::ranges::all_of(after, [](bf::u8x4 p) {
    return p.x == p.y && p.x == p.z && p.w == 77 && std::abs(p.x - 128) <= 15;
  }));

  // Each mean is within four standard errors, and the grain's deviation is 30 / sqrt(12).
  const f64 deviation = 8.67;
  const auto mean = [&](std::size_t first, std::size_t step, const auto& term) {
    f64 sum = 0;
    f64 count = 0;
    for (std::size_t i = first; i + 127 < after.size(); i += step, ++count) sum += term(i);
    return std::pair{sum / count, 4 / std::sqrt(count)};
  };
  const auto grain = [&](std::size_t i) { return (after[i].x - 128) / deviation; };
  const auto check_zero = [&](const auto& term) {
    const auto [value, error] = mean(0, 1, term);
    CHECK_LT(std::abs(value), error);
  };
  check_zero(grain);
  check_zero([&](std::size_t i) { return grain(i) * (before[i].x - 128) / deviation; });
  for (const std::size_t apart : {1U, 4U, 127U})
    check_zero([&](std::size_t i) { return grain(i) * grain(i + apart); });
  for (std::size_t column = 0; column < frame.width; ++column) {
    const auto [power, error] =
        mean(column, 127, [&](std::size_t i) { return grain(i) * grain(i); });
    CHECK_LT(std::abs(power - 1), error);
  }
}

TEST_CASE("noise refuses a factor or an output that it cannot use") {
  bf::Queue queue{device()};
  bf::Buffer<u8> pixels{queue, 100};
  const bf::ImageView image{pixels, 4, 4};
  CHECK_REFUSED(bf::InvalidArgument, "add_noise: the factor is negative",
                bf::add_noise(queue, image, image, {.factor = -1}));
  CHECK_REFUSED(bf::InvalidArgument, "the factor is not finite",
                bf::add_noise(queue, image, image, {.factor = NAN}));
  CHECK_REFUSED(bf::InvalidArgument, "overlap",
                bf::add_noise(queue, image, bf::ImageView{pixels, 4, 4, 5}));
}

TEST_CASE_TEMPLATE("[random] [strict] noise has the host's bits", P, u8, bf::u8x4, bf::f16x4,
                   bf::f32x4) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const Frame frame = random_frame(generator);
    const std::vector<P> pixels = random_pixels<P>(frame.size());
    Picture<P> image{queue, frame, pixels};
    Picture<P> out{queue, {frame.width, frame.height, generator.offset(), generator.offset()}};
    const bf::NoiseOptions options{static_cast<f32>(1 + generator.below(600)), generator.bits(),
                                   generator.below(99)};
    bf::add_noise(queue, image.view(), out.view(), options);
    check_pixels(out.read(), with_noise(pixels, frame.width, options));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
