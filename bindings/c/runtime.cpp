#include <bifold/transfer.hpp>

#include <algorithm>
#include <new>

#include "bindings/c/calls.hpp"

namespace bifold::c {
namespace {

// A string's destructor would keep a plug-in loaded until the thread ends.
thread_local std::array<char, 4096> last_message{};

bifold_status report(bifold_status status, std::string_view function,
                     std::string_view cause) noexcept {
  std::size_t size = 0;
  for (const std::string_view part : {function, std::string_view{": "}, cause}) {
    const std::size_t taken = std::min(part.size(), last_message.size() - 1 - size);
    std::copy_n(part.begin(), taken, &last_message[size]);
    size += taken;
  }
  last_message[size] = '\0';
  return status;
}

template <std::size_t Index = 0>
AnySpan allocate_any(Queue& queue, bifold_type type, std::size_t count) {
  if constexpr (Index == std::variant_size_v<AnySpan>) {
    throw InvalidArgument{
        detail::cat("the type is ", type, ", which is none of BIFOLD_I32 to BIFOLD_F64")};
  } else {
    if (type != Index) return allocate_any<Index + 1>(queue, type, count);
    return Buffer<ValueOf<std::variant_alternative_t<Index, AnySpan>>>{queue, count}.span();
  }
}

template <class T>
std::span<T> host_array(T* start, std::size_t count, std::string_view name) {
  return {count == 0 ? start : &required(start, name), count};
}

}  // namespace

bifold_status report_exception(std::string_view function) noexcept try {
  throw;
} catch (const InvalidArgument& error) {
  return report(BIFOLD_INVALID_ARGUMENT, function, error.what());
} catch (const NoDevice& error) {
  return report(BIFOLD_NO_DEVICE, function, error.what());
} catch (const BuildError& error) {
  return report(BIFOLD_BUILD_ERROR, function, error.what());
} catch (const OutOfMemory& error) {
  return report(BIFOLD_OUT_OF_MEMORY, function, error.what());
} catch (const Unsupported& error) {
  return report(BIFOLD_UNSUPPORTED, function, error.what());
} catch (const DeviceError& error) {
  return report(BIFOLD_DEVICE_ERROR, function, error.what());
} catch (const std::bad_alloc&) {
  return report(BIFOLD_OUT_OF_MEMORY, function, "the host is out of memory");
} catch (const std::exception& error) {
  return report(BIFOLD_OTHER_ERROR, function, error.what());
} catch (...) {
  return report(BIFOLD_OTHER_ERROR, function, "an unknown exception");
}

}  // namespace bifold::c

// Outside any namespace, or GCC would not export them.
using namespace bifold;
using namespace bifold::c;

const char* bifold_last_message() { return last_message.data(); }

const char* bifold_backend_name() { return backend_name().data(); }  // a literal

bifold_status bifold_device_count(size_t* count) {
  return guarded(__func__, [&] { required(count, "count") = devices().size(); });
}

bifold_status bifold_device_create(const char* choice, bifold_device** device) {
  return guarded(__func__, [&] {
    bifold_device*& made = required(device, "device");
    const Device found =
        choice == nullptr || *choice == '\0' ? default_device() : find_device(choice);
    const DeviceInfo& info = found.info();
    made = new bifold_device{
        found,
        {info.name.c_str(), info.platform.c_str(), info.index, info.memory_bytes,
         info.max_allocation_bytes, info.compute_units, static_cast<bifold_device_kind>(info.kind),
         info.fp64 ? 1 : 0, info.strict_arithmetic ? 1 : 0}};
  });
}

const bifold_device_info* bifold_device_get_info(const bifold_device* device) {
  return device == nullptr ? nullptr : &device->info;
}

void bifold_device_destroy(bifold_device* device) { delete device; }

bifold_status bifold_queue_create(const bifold_device* device, bifold_queue** queue) {
  return guarded(__func__, [&] {
    bifold_queue*& made = required(queue, "queue");
    made = new bifold_queue{Queue{required(device, "device").device}};
  });
}

bifold_status bifold_queue_finish(bifold_queue* queue) {
  return guarded(__func__, [&] { queue_of(queue).finish(); });
}

void bifold_queue_destroy(bifold_queue* queue) { delete queue; }

bifold_status bifold_buffer_create(bifold_queue* queue, bifold_type type, size_t count,
                                   bifold_buffer** buffer) {
  return guarded(__func__, [&] {
    bifold_buffer*& made = required(buffer, "buffer");
    made = new bifold_buffer{allocate_any(queue_of(queue), type, count)};
  });
}

void bifold_buffer_destroy(bifold_buffer* buffer) { delete buffer; }

bifold_span bifold_buffer_span(bifold_buffer* buffer) {
  if (buffer == nullptr) return {};
  return {buffer, 0, std::visit([](const auto& all) { return all.size(); }, buffer->elements)};
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define BIFOLD_TRANSFERS(name, T)                                                            \
  bifold_status bifold_upload_##name(bifold_queue* queue, const T* from, bifold_span to) {   \
    return guarded(__func__, [&] {                                                           \
      upload(queue_of(queue), host_array(from, to.count, "from"), span_of<T>(to, "to"));     \
    });                                                                                      \
  }                                                                                          \
  bifold_status bifold_download_##name(bifold_queue* queue, bifold_span from, T* to) {       \
    return guarded(__func__, [&] {                                                           \
      download(queue_of(queue), span_of<T>(from, "from"), host_array(to, from.count, "to")); \
    });                                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

BIFOLD_TRANSFERS(i32, int32_t)
BIFOLD_TRANSFERS(u32, uint32_t)
BIFOLD_TRANSFERS(i64, int64_t)
BIFOLD_TRANSFERS(u64, uint64_t)
BIFOLD_TRANSFERS(f32, float)
BIFOLD_TRANSFERS(f64, double)

bifold_status bifold_copy(bifold_queue* queue, bifold_span from, bifold_span to) {
  return guarded(__func__, [&] {
    std::visit([&]<class T>(
                   const Span<T>& source) { copy(queue_of(queue), source, span_of<T>(to, "to")); },
               any_span(from, "from"));
  });
}
