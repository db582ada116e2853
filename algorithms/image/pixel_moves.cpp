#include <bifold/image.hpp>

#include "algorithms/image/images.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

ProgramSpec moves_recipe(const RecipeKey& /*key*/) {
  return {
      kernel_file("algorithms/image/pixel_moves.kernel"), {}, {"copy_pixels", "reorder_pixels"}};
}

}  // namespace

void copy_pixels(Queue& queue, const ImageRegion& from, const ImageRegion& to) {
  if (from.format == to.format && is_contiguous(from) && is_contiguous(to)) {
    copy(queue, from.pixels, to.pixels);
  } else {
    run(queue, builtin(queue, moves_recipe, {})[0], each_pixel(to), as_view(from), as_view(to));
  }
}

void copy_image(Queue& queue, const ImageRegion& from, const ImageRegion& to) {
  const Checks check{"copy", queue};
  check_images(check, {{"the source", from}}, {"the destination", to});
  if (to.pixels.count != 0) check.naming_the_call([&] { copy_pixels(queue, from, to); });
}

void reorder_pixels(Queue& queue, const ImageRegion& image, const ImageRegion& order,
                    const ImageRegion& output) {
  const Checks check{"reorder_pixels", queue};
  check_images(check, {{"the image", image}, {"the order", order}}, {"the output", output});
  check_numbering(check, order);
  if (output.pixels.count == 0) return;
  check.naming_the_call([&] {
    run(queue, builtin(queue, moves_recipe, {})[1], each_pixel(output), as_view(image),
        as_view(order), as_view(output),
        FaultArgument{"the order holds what is no pixel's index", check.call()});
  });
}

}  // namespace bifold::detail
