// The manual's way to draw by weight.
#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/sampling");

TEST_CASE("drawing by weight never picks an element of weight zero") {
  bf::Queue queue{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 300'000);
  std::vector<f32> weights(size);
  const std::vector<u32> bits = random_values<u32>(size);
  for (std::size_t i = 1; i + 1 < size; ++i) {
    weights[i] = bits[i] % 2 == 0 ? 0 : static_cast<f32>(bits[i] >> 8U) * 0x1p-24F;
  }
  const bf::Buffer<f32> w = bf::to_device(queue, weights);
  bf::Buffer<f32> cdf{queue, size};
  bf::inclusive_scan(queue, w, cdf);
  bf::transform_inclusive_scan(queue, {"w > 0 ? sum : 0", {{"w", w}, {"sum", cdf}}}, cdf,
                               {.op = bf::Op::max});

  // Not a sample: a draw at each step of the distribution, and the first and last that there are.
  std::vector<f32> draws = bf::to_host(queue, cdf);
  const f32 total = draws.back();
  std::erase(draws, total);
  draws.insert(draws.end(), {0, total * (1 - 0x1p-24F)});
  bf::Buffer<u32> picks{queue, draws.size()};
  bf::upper_bound(queue, cdf, bf::to_device(queue, draws), picks);
  const std::vector<u32> picked = bf::to_host(queue, picks);
  CHECK(std::ranges::all_of(picked, [&](u32 i) { return i < size && weights[i] > 0; }));
  digest(picked);
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
