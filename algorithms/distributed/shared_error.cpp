#include "algorithms/distributed/shared_error.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <string>

#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

struct ErrorClass {
  bool (*holds)(const Error*);
  std::exception_ptr (*make)(const std::string&);
};

template <class E>
constexpr ErrorClass error_class{
    [](const Error* error) { return dynamic_cast<const E*>(error) != nullptr; },
    [](const std::string& text) { return std::make_exception_ptr(E{text}); }};

constexpr std::array error_classes{error_class<InvalidArgument>, error_class<NoDevice>,
                                   error_class<BuildError>,      error_class<OutOfMemory>,
                                   error_class<Unsupported>,     error_class<FileError>,
                                   error_class<DeviceError>,     error_class<Error>};
constexpr std::size_t fault_class = error_classes.size();
constexpr std::size_t foreign_class = fault_class + 1;

struct ErrorText {
  struct {
    std::uint64_t kind = foreign_class;
    std::uint64_t size = 0;
    std::uint64_t call_size = 0;  // Of a fault, whose text is its call and then its cause.
    std::uint64_t index = 0;
  } head;
  std::string text;
};

ErrorText text_of(const std::exception_ptr& thrown, const std::string& prefix) {
  try {
    std::rethrow_exception(thrown);
  } catch (const KernelFault& fault) {
    const std::string_view start{fault.what(), fault.cause().data()};
    const std::string call = cat(prefix, start.substr(0, start.rfind(':')));
    return {{fault_class, 0, call.size(), fault.index()}, cat(call, fault.cause())};
  } catch (const Error& error) {
    const auto kind =
        std::ranges::find_if(error_classes, [&](ErrorClass each) { return each.holds(&error); }) -
        error_classes.begin();
    return {{static_cast<std::uint64_t>(kind)}, prefix + error.what()};
  } catch (const std::exception& error) {
    return {{}, prefix + error.what()};
  } catch (...) {
    return {{}, prefix + "something was thrown that is no std::exception"};
  }
}

}  // namespace

std::exception_ptr share_error(Network& network, std::size_t rank, std::size_t failed,
                               const std::exception_ptr& error) {
  auto [head, text] = rank == failed ? text_of(error, cat("rank ", failed, ": ")) : ErrorText{};
  head.size = text.size();
  network.broadcast(std::as_writable_bytes(std::span{&head, 1}), failed);
  text.resize(head.size);
  network.broadcast(std::as_writable_bytes(std::span{text}), failed);

  if (head.kind == fault_class) {
    return std::make_exception_ptr(
        KernelFault{text.substr(0, head.call_size), text.substr(head.call_size), head.index});
  }
  if (head.kind != foreign_class) return error_classes.at(head.kind).make(text);
  return rank == failed ? error : std::make_exception_ptr(Error{text});
}

}  // namespace bifold::detail
