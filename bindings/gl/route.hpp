#pragma once

// What OpenGL sharing asks of a backend.

#include <bifold/gl.hpp>

#include <cstddef>
#include <memory>
#include <optional>

namespace bifold::gl::detail {

/// A buffer, or level 0 of a 2D texture.
struct Object {
  unsigned name = 0;
  std::size_t width = 0;  ///< In bytes, for a buffer.
  std::size_t height = 1;
  unsigned internal_format = 0;  ///< 0 for a buffer.
  bifold::detail::PixelFormat format = bifold::detail::PixelFormat::u8;
  std::size_t pixel_bytes = 1;

  friend bool operator==(const Object&, const Object&) = default;

  [[nodiscard]] bool is_texture() const noexcept { return internal_format != 0; }
  [[nodiscard]] std::size_t bytes() const noexcept { return width * height * pixel_bytes; }

  [[nodiscard]] bifold::detail::ImageRegion image_in(const Span<std::byte>& span) const noexcept {
    bifold::detail::Region pixels = bifold::detail::SpanAccess::region(span);
    pixels.count = width * height;
    pixels.element_size = pixel_bytes;
    return {pixels, {width, height, width}, format};
  }
};

/// How an object's bytes get to a queue and back. A call that throws leaves it with OpenGL.
class Route {
 public:
  Route() = default;
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;
  virtual ~Route() = default;

  virtual Span<std::byte> acquire(Queue& queue, Intent intent) = 0;
  virtual void release(Queue& queue, const Span<std::byte>& bytes, Intent intent) = 0;
};

std::unique_ptr<Route> route_through_host(const Device& device, const Object& object);

/// The backend's. Null if it cannot share that object with that device.
std::unique_ptr<Route> route_on_device(const Device& device, const Object& object);

/// The backend's. Empty if it has no device that shares with the current context.
std::optional<Device> sharing_device();

}  // namespace bifold::gl::detail
