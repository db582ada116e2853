#include <bifold/counted_span.hpp>

#include <cstdint>

#include "hal/runtime/checks.hpp"
#include "hal/runtime/faults.hpp"

namespace bifold::detail {

void check_count(const Region& count) { Checks{"counted"}.single({"the count", count}); }

std::size_t await_length(std::string_view call, Queue& queue, const List& list) {
  const std::size_t capacity = list.elements.count;
  if (list.count.count == 0) return capacity;
  Checks{call, queue}.on_device({"the count", list.count});
  std::uint64_t length = 0;
  download(queue, list.count,
           std::as_writable_bytes(std::span{&length, 1}).first(list.count.bytes()));
  if (length <= capacity) return length;
  throw KernelFault{cat(call), cat(count_overflow), capacity};
}

}  // namespace bifold::detail
