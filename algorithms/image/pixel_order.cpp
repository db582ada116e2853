#include <bifold/image.hpp>
#include <bifold/segmented.hpp>

#include <limits>

#include "algorithms/image/images.hpp"
#include "algorithms/image/programs.hpp"
#include "algorithms/sort/indices.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t exact_floats = std::size_t{1} << 24U;
constexpr int byte_luma_bits = 22;  // 255 times weights that add up to 10,000

// How many bits pixel_keys.kernel uses.
int key_bits(PixelFormat format, Channel by) {
  if (format == PixelFormat::u8x4 && by == Channel::luma) return byte_luma_bits;
  return format == PixelFormat::u8 || format == PixelFormat::u8x4 ? 8 : 32;
}

void order_pixels(Queue& queue, const ImageRegion& image, const Region& indices,
                  const PixelOrderOptions& options) {
  constexpr Type word = type_of<std::uint32_t>;
  const Span<u32> keys = scratch_span<u32>(queue, indices.count);
  const Span<u32> row_starts = scratch_span<u32>(queue, options.rows ? image.shape.height + 1 : 0);
  const auto pixel_keys =
      internal_program(queue, PixelKeysVariant{})
          .kernel<AnyConstImage, u32, Span<u32>, Span<u32>, Span<u32>>("pixel_keys");
  pixel_keys(queue, each_pixel(image), image, static_cast<u32>(options.by), keys,
             typed_span<u32>(options.rows ? indices : Region{}), row_starts);

  const int bits = key_bits(image.format, options.by);
  if (options.rows) {
    return segmented_sort(queue, word, {SpanAccess::region(keys)}, List{indices},
                          SpanAccess::region(row_starts),
                          {.order = options.order, .end_bit = bits});
  }
  sort_indices("pixel_order", queue, word,
               {word,
                SpanAccess::region(keys),
                indices,
                {indices.count},
                options.order == Order::descending,
                0,
                static_cast<unsigned>(bits)});
}

}  // namespace

void check_numbering(const Checks& check, const ImageRegion& order) {
  const std::size_t count = order.shape.width * order.shape.height;
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    check.refuse("the image has ", count, " pixels, but an order numbers fewer than 2^32");
  }
  if (order.format != PixelFormat::u32 && count > exact_floats) {
    check.refuse("the image has ", count,
                 " pixels, but floats number only 2^24 exactly; use an order of uint32_t");
  }
}

void pixel_order(Queue& queue, const ImageRegion& image, const ImageRegion& order,
                 const PixelOrderOptions& options) {
  const Checks check{"pixel_order", queue};
  check_images(check, {{"the image", image}}, {"the order", order});
  check_numbering(check, order);

  Call call{check.call(), queue};
  check.naming_the_call([&] {
    if (order.pixels.count == 0) return;
    if (order.format == PixelFormat::u32 && is_contiguous(order))
      return order_pixels(queue, image, order.pixels, options);
    const auto [width, height, pitch] = order.shape;
    const Scratch indices{queue, width * height, sizeof(std::uint32_t)};
    order_pixels(queue, image, indices.region(), options);
    copy_pixels(queue, {indices.region(), {width, height, width}, PixelFormat::u32}, order);
  });
  call.end({{"the order", order.pixels}});
}

}  // namespace bifold::detail
