#include "display_texture.hpp"

#include <GL/glcorearb.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace viewer {

DisplayTexture::Objects::Objects(Size size) {
  const auto width = static_cast<GLsizei>(size[0]);
  const auto height = static_cast<GLsizei>(size[1]);
  GLint longest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &longest);
  if (std::max(width, height) > longest) {
    throw std::runtime_error{"the picture is " + std::to_string(width) + " x " +
                             std::to_string(height) + " pixels, but OpenGL's textures end at " +
                             std::to_string(longest) + " here"};
  }
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

DisplayTexture::Objects::~Objects() {
  glDeleteFramebuffers(1, &framebuffer);
  glDeleteTextures(1, &texture);
}

DisplayTexture::DisplayTexture(const bf::Device& device, Size size)
    : size_{size}, objects_{size}, shared_{device, objects_.texture} {}

void DisplayTexture::present(Size window) const {
  const double scale = std::min(static_cast<double>(window[0]) / size_[0],
                                static_cast<double>(window[1]) / size_[1]);
  const auto edge = [&](std::size_t axis, int side) {
    return static_cast<GLint>((window[axis] + (side * scale * size_[axis])) / 2);
  };
  glClear(GL_COLOR_BUFFER_BIT);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, objects_.framebuffer);
  // OpenGL's rows go upwards.
  glBlitFramebuffer(0, 0, static_cast<GLint>(size_[0]), static_cast<GLint>(size_[1]), edge(0, -1),
                    edge(1, 1), edge(0, 1), edge(1, -1), GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

}  // namespace viewer
