#include <bifold/image.hpp>

#include "algorithms/image/images.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/support/arithmetic.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t bytes_each = 16;

ProgramSpec noise_recipe(const RecipeKey& key) {
  const std::size_t sample_bytes = key[0];
  return {kernel_file("algorithms/image/noise.kernel"),
          {.defines = {{"Sample", word_name(sample_bytes)},
                       {"BITS", cat(8 * sample_bytes)},
                       {"CHANNELS", cat(key[1])}}},
          {"add_noise"}};
}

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
  if (output.pixels.count == 0) return;

  const std::size_t pixel_bytes = output.pixels.element_size;
  const std::size_t channels = channels_of(output.format);
  const std::uint32_t aligned = rows_are_aligned(image) && rows_are_aligned(output) ? 1 : 0;
  check.naming_the_call([&] {
    run(queue, builtin(queue, noise_recipe, {pixel_bytes / channels, channels}).front(),
        Range{divide_up(output.shape.width * pixel_bytes, bytes_each), output.shape.height},
        as_view(image), as_view(output), options.factor, options.seed, options.frame, aligned);
  });
}

}  // namespace bifold::detail
