#include <bifold/image.hpp>

#include "algorithms/image/images.hpp"
#include "algorithms/image/programs.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {

void copy_pixels(Queue& queue, const ImageRegion& from, const ImageRegion& to) {
  if (from.format == to.format && is_contiguous(from) && is_contiguous(to)) {
    copy(queue, from.pixels, to.pixels);
  } else {
    const auto kernel =
        internal_program(queue, PixelMovesVariant{}).kernel<AnyConstImage, AnyImage>("copy_pixels");
    kernel(queue, each_pixel(to), from, to);
  }
}

void copy_image(Queue& queue, const ImageRegion& from, const ImageRegion& to) {
  const Checks check{"copy", queue};
  check_images(check, {{"the source", from}}, {"the destination", to});
  Call call{check.call(), queue};
  if (to.pixels.count != 0) check.naming_the_call([&] { copy_pixels(queue, from, to); });
  call.end({{"the destination", to.pixels}});
}

void reorder_pixels(Queue& queue, const ImageRegion& image, const ImageRegion& order,
                    const ImageRegion& output) {
  const Checks check{"reorder_pixels", queue};
  check_images(check, {{"the image", image}, {"the order", order}}, {"the output", output});
  check_numbering(check, order);
  Call call{check.call(), queue};
  check.naming_the_call([&] {
    if (output.pixels.count == 0) return;
    const auto kernel =
        internal_program(queue, PixelMovesVariant{})
            .kernel<AnyConstImage, AnyConstImage, AnyImage, FaultArgument>("reorder_pixels");
    kernel(queue, each_pixel(output), image, order, output,
           FaultArgument{"the order holds what is no pixel's index", check.call()});
  });
  call.end({{"the output", output.pixels}});
}

}  // namespace bifold::detail
