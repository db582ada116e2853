#include "bindings/gl/objects.hpp"

#include <bifold/error.hpp>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <algorithm>
#include <array>

#include "hal/support/text.hpp"

namespace bifold::gl::detail {
namespace {

using bifold::detail::cat;
using bifold::detail::PixelFormat;

struct TextureFormat {
  GLenum internal;
  PixelFormat pixel;
  std::size_t bytes;
  GLenum channels;
  GLenum sample;
};

constexpr std::array<TextureFormat, 12> texture_formats{{
    {GL_RED, PixelFormat::u8, 1, GL_RED, GL_UNSIGNED_BYTE},
    {GL_R8, PixelFormat::u8, 1, GL_RED, GL_UNSIGNED_BYTE},
    {GL_R8UI, PixelFormat::u8, 1, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
    {GL_RGBA, PixelFormat::u8x4, 4, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGBA8, PixelFormat::u8x4, 4, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_SRGB8_ALPHA8, PixelFormat::u8x4, 4, GL_RGBA, GL_UNSIGNED_BYTE},
    {GL_RGBA8UI, PixelFormat::u8x4, 4, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
    {GL_R16F, PixelFormat::f16, 2, GL_RED, GL_HALF_FLOAT},
    {GL_RGBA16F, PixelFormat::f16x4, 8, GL_RGBA, GL_HALF_FLOAT},
    {GL_R32F, PixelFormat::f32, 4, GL_RED, GL_FLOAT},
    {GL_RGBA32F, PixelFormat::f32x4, 16, GL_RGBA, GL_FLOAT},
    {GL_R32UI, PixelFormat::u32, 4, GL_RED_INTEGER, GL_UNSIGNED_INT},
}};

const TextureFormat* find_format(GLenum internal) {
  const auto* found = std::ranges::find(texture_formats, internal, &TextureFormat::internal);
  return found == texture_formats.end() ? nullptr : found;
}

[[noreturn]] void refuse(std::string_view call, const auto&... parts) {
  throw InvalidArgument{cat(call, ": ", parts...)};
}

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// Binds an object for a scope.
class Binding {
 public:
  Binding(void (*bind)(GLenum, GLuint), GLenum target, GLenum query, GLuint name)
      : bind_{bind}, target_{target}, previous_{static_cast<GLuint>(integer(query))} {
    bind_(target_, name);
  }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() { bind_(target_, previous_); }

 private:
  void (*bind_)(GLenum, GLuint);
  GLenum target_;
  GLuint previous_;
};

Binding bind_source(GLuint name) {
  return {glBindBuffer, GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, name};
}

Binding bind_texture(GLuint name) {
  return {glBindTexture, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, name};
}

/// Has pixels go to and from plain rows on the host, for a scope.
class PlainRows {
 public:
  PlainRows() {
    for (auto& [name, value] : settings_) {
      const GLint plain = std::exchange(value, integer(name));
      glPixelStorei(name, plain);
    }
  }
  PlainRows(const PlainRows&) = delete;
  PlainRows& operator=(const PlainRows&) = delete;
  ~PlainRows() {
    for (const auto& [name, value] : settings_) glPixelStorei(name, value);
  }

 private:
  Binding pack_{glBindBuffer, GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0};
  Binding unpack_{glBindBuffer, GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0};
  std::array<std::pair<GLenum, GLint>, 10> settings_{{
      {GL_PACK_ALIGNMENT, 1},
      {GL_PACK_ROW_LENGTH, 0},
      {GL_PACK_SKIP_PIXELS, 0},
      {GL_PACK_SKIP_ROWS, 0},
      {GL_PACK_SWAP_BYTES, 0},
      {GL_UNPACK_ALIGNMENT, 1},
      {GL_UNPACK_ROW_LENGTH, 0},
      {GL_UNPACK_SKIP_PIXELS, 0},
      {GL_UNPACK_SKIP_ROWS, 0},
      {GL_UNPACK_SWAP_BYTES, 0},
  }};
};

GLuint of_bound_texture(GLenum name) {
  GLint value = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
  return static_cast<GLuint>(value);
}

// Through a buffer of our own, since immutable storage may take no data from the host.
void write_buffer(std::span<const std::byte> from, GLuint name) {
  const auto bytes = static_cast<GLsizeiptr>(from.size());
  GLuint staging = 0;
  glGenBuffers(1, &staging);
  {
    const Binding source = bind_source(staging);
    const Binding target{glBindBuffer, GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, name};
    glBufferData(GL_COPY_READ_BUFFER, bytes, from.data(), GL_STREAM_DRAW);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes);
  }
  glDeleteBuffers(1, &staging);
}

}  // namespace

void check_context(std::string_view call) {
  const GLubyte* version = glGetString(GL_VERSION);
  if (version == nullptr) refuse(call, "no OpenGL context is current on this thread");
  // Only OpenGL ES puts words before its number.
  const bool desktop = version[0] >= '0' && version[0] <= '9';
  if (!desktop || version[0] < '3' || (version[0] == '3' && version[2] < '2'))
    refuse(call, "the context is OpenGL ES or older than 3.2; make one of OpenGL 3.2 or later");
}

Object describe_buffer(std::string_view call, unsigned name) {
  check_context(call);
  if (glIsBuffer(name) == GL_FALSE) refuse(call, "the context has no buffer ", name);
  const Binding bound = bind_source(name);
  GLint mapped = 0;
  glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_MAPPED, &mapped);
  if (mapped != 0) refuse(call, "buffer ", name, " is mapped; call glUnmapBuffer first");
  GLint64 bytes = 0;
  glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
  if (bytes == 0) refuse(call, "buffer ", name, " is empty; call glBufferData first");
  return {name, static_cast<std::size_t>(bytes)};
}

Object describe_texture(std::string_view call, unsigned name) {
  check_context(call);
  if (glIsTexture(name) == GL_FALSE) refuse(call, "the context has no texture ", name);
  const Binding bound = bind_texture(name);
  if (static_cast<GLuint>(integer(GL_TEXTURE_BINDING_2D)) != name) {
    glGetError();  // ours, from binding it
    refuse(call, "texture ", name, " is not a GL_TEXTURE_2D");
  }
  const GLuint width = of_bound_texture(GL_TEXTURE_WIDTH);
  const GLuint height = of_bound_texture(GL_TEXTURE_HEIGHT);
  if (width == 0 || height == 0)
    refuse(call, "texture ", name, " is empty; call glTexImage2D first");
  const TextureFormat* format = find_format(of_bound_texture(GL_TEXTURE_INTERNAL_FORMAT));
  if (format == nullptr) {
    refuse(call, "texture ", name, " has an internal format that no image view holds; use GL_R or ",
           "GL_RGBA with 8, 8UI, 16F or 32F, or GL_SRGB8_ALPHA8 or GL_R32UI");
  }
  return {name, width, height, format->internal, format->pixel, format->bytes};
}

void read_object(const Object& object, std::span<std::byte> to) {
  if (const TextureFormat* format = find_format(object.internal_format)) {
    const Binding bound = bind_texture(object.name);
    const PlainRows plain;
    glGetTexImage(GL_TEXTURE_2D, 0, format->channels, format->sample, to.data());
  } else {
    const Binding bound = bind_source(object.name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(to.size()), to.data());
  }
}

void write_object(std::span<const std::byte> from, const Object& object) {
  const TextureFormat* format = find_format(object.internal_format);
  if (format == nullptr) return write_buffer(from, object.name);
  const Binding bound = bind_texture(object.name);
  const PlainRows plain;
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(object.width),
                  static_cast<GLsizei>(object.height), format->channels, format->sample,
                  from.data());
}

}  // namespace bifold::gl::detail
