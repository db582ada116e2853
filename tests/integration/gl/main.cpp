// Runs the cases in an OpenGL context that needs no display.
#define DOCTEST_CONFIG_IMPLEMENT
#include <bifold/error.hpp>
#include <bifold/gl.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <iostream>
#include <span>
#include <thread>

namespace {

bool make_current_on(EGLDeviceEXT device) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 5> core{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                   EGL_NONE};
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, core.data());
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

bool make_context() {
  const auto list =
      std::bit_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 32> devices{};
  EGLint count = 0;
  if (list == nullptr || list(devices.size(), devices.data(), &count) == EGL_FALSE) return false;
  return std::ranges::any_of(std::span{devices}.first(static_cast<std::size_t>(count)),
                             make_current_on);
}

TEST_CASE("a thread with no context is told so") {
  std::jthread{[] {
    CHECK_THROWS_WITH_AS(static_cast<void>(bifold::gl::current_device()),
                         "current_device: no OpenGL context is current on this thread",
                         bifold::InvalidArgument);
  }}.join();
}

}  // namespace

int main(int count, char** arguments) {
  if (bifold::available_device() && make_context()) return doctest::Context{count, arguments}.run();
  std::cout << "skipped: there is no device, or EGL has no context of OpenGL 4.5\n";
  return 77;
}
