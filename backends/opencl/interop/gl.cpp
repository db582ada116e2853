// cl_khr_gl_sharing. Without the extension for events, each side must finish before the other
// starts.
#include <bifold/buffer.hpp>
#include <bifold/error.hpp>
#include <bifold/interop/opencl.hpp>

#include <CL/cl_gl.h>
#include <GL/gl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <string>
#include <vector>

#include "bindings/gl/route.hpp"
#include "hal/support/text.hpp"

namespace bifold::gl::detail {
namespace {

template <auto Release>
struct Releaser {
  void operator()(auto* object) const noexcept { Release(object); }
};

template <class Pointer, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Releaser<Release>>;
using Memory = Owned<cl_mem, clReleaseMemObject>;

void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS)
    throw DeviceError{bifold::detail::cat(call, " failed with OpenCL error ", status)};
}

/// Any of the clGet*Info calls.
template <class T>
std::vector<T> info(auto get, auto object, cl_uint name) {
  std::size_t bytes = 0;
  check(get(object, name, 0, nullptr, &bytes), "a query");
  std::vector<T> values(bytes / sizeof(std::array<T, 1>));
  if (bytes != 0)
    check(get(object, name, bytes, std::as_writable_bytes(std::span{values}).data(), nullptr),
          "a query");
  return values;
}

/// Calls a getter of EGL or GLX. The context came from one of them, so it is loaded already.
cl_context_properties current(const char* library, const char* getter) {
  const Owned<void*, dlclose> loaded{dlopen(library, RTLD_LAZY | RTLD_NOLOAD)};
  if (!loaded) return 0;
  const auto get = std::bit_cast<cl_context_properties (*)()>(dlsym(loaded.get(), getter));
  return get == nullptr ? 0 : get();
}

std::vector<cl_context_properties> current_context() {
  if (const auto context = current("libEGL.so.1", "eglGetCurrentContext")) {
    return {CL_GL_CONTEXT_KHR, context, CL_EGL_DISPLAY_KHR,
            current("libEGL.so.1", "eglGetCurrentDisplay")};
  }
  for (const char* library : {"libGLX.so.0", "libGL.so.1"}) {
    if (const auto context = current(library, "glXGetCurrentContext"))
      return {CL_GL_CONTEXT_KHR, context, CL_GLX_DISPLAY_KHR,
              current(library, "glXGetCurrentDisplay")};
  }
  return {};
}

/// Drivers without the extension may abort in its calls.
bool has_sharing(cl_platform_id platform) {
  cl_uint count = 0;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return false;
  std::vector<cl_device_id> all(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, all.data(), nullptr), "clGetDeviceIDs");
  return std::ranges::any_of(all, [](cl_device_id device) {
    const std::vector<char> names = info<char>(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
    return std::string_view{names.data(), names.size()}.find("cl_khr_gl_sharing") !=
           std::string::npos;
  });
}

std::optional<Device> device_on(cl_platform_id platform,
                                std::vector<cl_context_properties> wanted) {
  const auto get_info = std::bit_cast<decltype(&clGetGLContextInfoKHR)>(
      clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR"));
  if (get_info == nullptr) return std::nullopt;
  wanted.insert(wanted.end(),
                {CL_CONTEXT_PLATFORM, std::bit_cast<cl_context_properties>(platform), 0});
  std::array<cl_device_id, 1> device{};
  const cl_int status = get_info(wanted.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof device,
                                 &device, nullptr);
  if (status != CL_SUCCESS || device[0] == nullptr) return std::nullopt;

  const Owned<cl_context, clReleaseContext> context{
      clCreateContext(wanted.data(), 1, device.data(), nullptr, nullptr, nullptr)};
  if (!context) return std::nullopt;
  const Owned<cl_command_queue, clReleaseCommandQueue> queue{
      clCreateCommandQueue(context.get(), device[0], 0, nullptr)};
  if (!queue) return std::nullopt;
  Device sharing = opencl::adopt_queue(queue.get()).device();
  // It must end before OpenGL's context does, so only the caller's handles may keep it.
  opencl::release_context(context.get());
  return sharing;
}

/// Takes an object from OpenGL, in the queue's order.
class Taken {
 public:
  Taken(Queue& queue, cl_mem object) : queue_{opencl::native_queue(queue)}, object_{object} {
    glFinish();
    check(clEnqueueAcquireGLObjects(queue_, 1, &object_, 0, nullptr, nullptr),
          "clEnqueueAcquireGLObjects");
  }
  Taken(const Taken&) = delete;
  Taken& operator=(const Taken&) = delete;
  ~Taken() {
    if (object_ != nullptr) static_cast<void>(hand_over());
  }

  void give_back() { check(hand_over(), "clEnqueueReleaseGLObjects"); }

 private:
  cl_int hand_over() noexcept {
    cl_mem object = std::exchange(object_, nullptr);
    const cl_int status = clEnqueueReleaseGLObjects(queue_, 1, &object, 0, nullptr, nullptr);
    return status == CL_SUCCESS ? clFinish(queue_) : status;
  }

  cl_command_queue queue_;
  cl_mem object_;
};

class BufferRoute final : public Route {
 public:
  BufferRoute(const Object& object, Memory buffer)
      : bytes_{object.bytes()}, buffer_{std::move(buffer)} {}

  Span<std::byte> acquire(Queue& queue, Intent /*intent*/) override {
    Span<std::byte> bytes = opencl::adopt_span<std::byte>(queue, {buffer_.get()}, bytes_);
    taken_ = std::make_unique<Taken>(queue, buffer_.get());
    return bytes;
  }

  void release(Queue& /*queue*/, const Span<std::byte>& /*bytes*/, Intent /*intent*/) override {
    std::exchange(taken_, nullptr)->give_back();
  }

 private:
  std::size_t bytes_;
  Memory buffer_;
  std::unique_ptr<Taken> taken_;
};

class TextureRoute final : public Route {
 public:
  TextureRoute(const Object& object, Memory image) : object_{object}, image_{std::move(image)} {}

  Span<std::byte> acquire(Queue& queue, Intent intent) override {
    const Span<std::byte> bytes = Buffer<std::byte>{queue, object_.bytes()}.span();
    if (intent == Intent::overwrite) return bytes;
    Taken taken{queue, image_.get()};
    opencl::detail::copy(queue, image_.get(), object_.image_in(bytes));
    taken.give_back();
    return bytes;
  }

  void release(Queue& queue, const Span<std::byte>& bytes, Intent intent) override {
    if (intent == Intent::read) return;
    Taken taken{queue, image_.get()};
    opencl::detail::copy(queue, object_.image_in(bytes), image_.get());
    taken.give_back();
  }

 private:
  Object object_;
  Memory image_;
};

}  // namespace

std::optional<Device> sharing_device() {
  const std::vector<cl_context_properties> wanted = current_context();
  cl_uint count = 0;
  if (wanted.empty() || clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) return std::nullopt;
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  for (cl_platform_id platform : platforms) {
    if (!has_sharing(platform)) continue;
    if (std::optional<Device> device = device_on(platform, wanted)) return device;
  }
  return std::nullopt;
}

std::unique_ptr<Route> route_on_device(const Device& device, const Object& object) {
  Queue queue{device};
  cl_context context =
      info<cl_context>(clGetCommandQueueInfo, opencl::native_queue(queue), CL_QUEUE_CONTEXT).at(0);
  const auto made_with =
      info<cl_context_properties>(clGetContextInfo, context, CL_CONTEXT_PROPERTIES);
  // In another context of OpenGL, the object's name would mean something else.
  const std::vector<cl_context_properties> wanted = current_context();
  if (std::ranges::search(made_with, wanted).empty()) return nullptr;

  glFinish();
  Memory memory{object.is_texture()
                    ? clCreateFromGLTexture(context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0,
                                            object.name, nullptr)
                    : clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, object.name, nullptr)};
  if (!memory) return nullptr;
  if (!object.is_texture()) return std::make_unique<BufferRoute>(object, std::move(memory));

  // A driver may keep GL_RGBA8 in another order, which a copy would not undo.
  const cl_channel_order order =
      info<cl_image_format>(clGetImageInfo, memory.get(), CL_IMAGE_FORMAT)
          .at(0)
          .image_channel_order;
  if (order != CL_R && order != CL_RGBA) return nullptr;
  return std::make_unique<TextureRoute>(object, std::move(memory));
}

}  // namespace bifold::gl::detail
