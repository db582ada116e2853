#include <bifold/image.hpp>

#include "algorithms/image/images.hpp"
#include "algorithms/image/programs.hpp"
#include "hal/runtime/watch/call.hpp"
#include "hal/support/arithmetic.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t bytes_each = 16;

bool rows_are_aligned(const ImageRegion& image) {
  const std::size_t pitch_bytes = image.shape.pitch * image.pixels.element_size;
  return (image.pixels.offset | pitch_bytes) % bytes_each == 0;
}

}  // namespace

void add_noise(Queue& queue, const ImageRegion& image, const ImageRegion& output,
               const NoiseOptions& options) {
  const Checks check{"add_noise", queue};
  check_images(check, {{"the image", image}}, {"the output", output}, /*in_place=*/true);
  in_default_arithmetic([&] {
    if (!is_finite(options.factor)) check.refuse("the factor is not finite");
    if (options.factor < 0) check.refuse("the factor is negative");
  });

  const std::size_t pixel_bytes = output.pixels.element_size;
  const std::size_t channels = channels_of(output.format);
  const std::uint32_t aligned = rows_are_aligned(image) && rows_are_aligned(output) ? 1 : 0;
  Call call{check.call(), queue};
  check.naming_the_call([&] {
    if (output.pixels.count == 0) return;
    const NoiseVariant variant{.sample_bytes = pixel_bytes / channels, .channels = channels};
    const auto kernel = internal_program(queue, variant)
                            .kernel<AnyConstImage, AnyImage, f32, u64, u32, u32>("add_noise");
    kernel(queue,
           Range{divide_up(output.shape.width * pixel_bytes, bytes_each), output.shape.height},
           image, output, options.factor, options.seed, options.frame, aligned);
  });
  call.end({{"the output", output.pixels}});
}

}  // namespace bifold::detail
