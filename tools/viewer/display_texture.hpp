#pragma once

#include <bifold/gl.hpp>

#include "viewer.hpp"

namespace viewer {

/// A texture of the current OpenGL context that kernels draw into.
class DisplayTexture {
 public:
  /// Throws if OpenGL has no texture that large.
  DisplayTexture(const bf::Device& device, Size size);
  DisplayTexture(const DisplayTexture&) = delete;
  DisplayTexture& operator=(const DisplayTexture&) = delete;
  ~DisplayTexture() = default;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const bf::gl::SharedTexture<bf::u8x4>& texture() const { return shared_; }

  /// Draws it as large as it fits into the middle of the window.
  void present(Size window) const;

 private:
  struct Objects {
    explicit Objects(Size size);
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects();

    unsigned texture = 0;
    unsigned framebuffer = 0;
  };

  Size size_;
  Objects objects_;
  bf::gl::SharedTexture<bf::u8x4> shared_;
};

}  // namespace viewer
