#include <bifold/image.hpp>

#include "algorithm_cases.hpp"
#include "noise_reference.hpp"
#include "trial.hpp"

namespace bench {
namespace {

constexpr u32 width_of_4k = 3840;
constexpr u32 height_of_4k = 2160;

template <class Pixel>
std::vector<Pixel> random_pixels(std::size_t count) {
  return drawn(count, [](u64 bits) -> Pixel {
    if constexpr (std::same_as<Pixel, bf::u8x4>) {
      return std::bit_cast<Pixel>(static_cast<u32>(bits));
    } else {
      const auto part = [&](unsigned shift) {
        return static_cast<float>((bits >> shift) & 0x1fffffU) * 0x1p-21F;
      };
      return {part(0), part(21), part(42), 1};
    }
  });
}

template <class Pixel>
Rows noise_case(bf::Queue& queue, const Case& self) {
  const formats::Image image{2 * width_of_4k, 2 * height_of_4k, random_pixels<Pixel>(self.n)};
  const bf::ImageView clean{bf::to_device(queue, std::get<std::vector<Pixel>>(image.pixels)),
                            image.width, image.height};
  const bf::ImageView noisy{bf::Buffer<Pixel>{queue, self.n}, image.width, image.height};
  return measure(
      queue, self,
      {.ours = [&](bf::Queue& on) { bf::add_noise(on, clean, noisy); },
       .peers = {{"copy", "", [&] { bf::copy(queue, clean.pixels(), noisy.pixels()); }}},
       .reset = [&] { bf::fill(queue, noisy.pixels(), Pixel{}); },
       .is_right =
           [&](bool ours) {
             return !ours ||
                    reference::wrong_pixels(image, {}, bf::to_host(queue, noisy.pixels())).count ==
                        0;
           },
       .copy = {}});
}

Rows image_sort_case(bf::Queue& queue, const Case& self) {
  const auto pixels = random_pixels<bf::f32x4>(self.n);
  std::vector<float> lumas(self.n);
  std::ranges::transform(pixels, lumas.begin(), [](bf::f32x4 p) {
    return (0.2126F * p.x) + (0.7152F * p.y) + (0.0722F * p.z);
  });
  std::vector<u32> wanted = numbers_below(self.n);
  std::ranges::stable_sort(wanted, {}, [&](u32 i) { return lumas[i]; });

  Trial trial{queue, self};
  const bf::ImageView image{trial.input(pixels), width_of_4k, height_of_4k};
  const bf::ImageView order{trial.output(std::move(wanted)), width_of_4k, height_of_4k};
  return trial.run([&](bf::Queue& on) { bf::pixel_order(on, image, order); },
                   peers::luma_order(queue, image.pixels(), order.pixels()), 16);
}

}  // namespace

std::vector<Case> image_cases(const bf::DeviceInfo& device) {
  constexpr std::size_t in_4k = std::size_t{width_of_4k} * height_of_4k;
  std::vector<Case> cases{{"noise", 4 * in_4k, noise_case<bf::u8x4>}};
  if (4 * in_4k * sizeof(bf::f32x4) <= device.max_allocation_bytes)
    cases.push_back({"noise_f32", 4 * in_4k, noise_case<bf::f32x4>});
  cases.push_back({"image_sort", in_4k, image_sort_case});
  return cases;
}

}  // namespace bench
