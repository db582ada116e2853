// Sums of points, vectors and matrices on the host: each component is scanned as numbers are.
#include <bifold/host.hpp>

#include <algorithm>
#include <cstring>
#include <new>

#include "algorithms/host/elements.hpp"

namespace bifold::detail {
namespace {

Fold sum_of_component(const Fold& whole, std::size_t offset) {
  const auto part_of = [&](const Bytes& bytes) {
    const auto part = std::span{bytes}.subspan(offset, whole.components.type.size);
    return Bytes(part.begin(), part.end());
  };
  return {{whole.components.type}, Op::sum, nullptr, part_of(whole.seed), part_of(whole.empty)};
}

Bytes room_for_component(std::string_view call, std::size_t bytes) try {
  return Bytes(bytes);
} catch (const std::bad_alloc&) {
  throw OutOfMemory{cat(call, ": the host has no room for ", bytes, " bytes of scratch")};
}

}  // namespace

Bytes host_scan_components(const Fold& fold, bool inclusive, std::span<const std::byte> input,
                           const std::optional<std::span<std::byte>>& output) {
  const std::string_view scan_name = inclusive ? "inclusive_scan" : "exclusive_scan";
  const std::string_view call = output ? scan_name : "reduce";
  const std::size_t stride = fold.type.size;
  const Checks check{call};
  check.supported(fold);
  if (output) {
    check.scan_spans(named_on_host("the input", input, stride),
                     named_on_host("the output", *output, stride), std::nullopt);
  }

  const std::size_t count = input.size() / stride;
  const std::size_t size = fold.components.type.size;
  Bytes numbers = room_for_component(call, count * size);
  Bytes total(stride);
  for (std::size_t offset = 0; offset < fold.components.count * size; offset += size) {
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(&numbers[i * size], &input[(i * stride) + offset], size);
    const Bytes sum = host_scan(sum_of_component(fold, offset), inclusive, numbers,
                                output ? std::optional{std::span{numbers}} : std::nullopt);
    std::ranges::copy(sum, &total[offset]);
    for (std::size_t i = 0; output && i < count; ++i)
      std::memcpy(&(*output)[(i * stride) + offset], &numbers[i * size], size);
  }
  return total;
}

}  // namespace bifold::detail
