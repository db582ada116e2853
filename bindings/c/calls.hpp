#pragma once

// What the C functions share: their objects, and the way from exceptions to statuses.

#include <bifold/bifold.h>

#include <bifold/error.hpp>
#include <bifold/queue.hpp>
#include <bifold/span.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <variant>

#include "hal/support/text.hpp"

// NOLINTBEGIN(readability-identifier-naming): C's names

struct bifold_device {
  bifold::Device device;
  bifold_device_info info;
};

struct bifold_queue {
  bifold::Queue queue;
};

struct bifold_buffer {
  /// In the order of bifold_type.
  std::variant<bifold::Span<std::int32_t>, bifold::Span<std::uint32_t>, bifold::Span<std::int64_t>,
               bifold::Span<std::uint64_t>, bifold::Span<float>, bifold::Span<double>>
      elements;
};

// NOLINTEND(readability-identifier-naming)

namespace bifold::c {

using AnySpan = decltype(bifold_buffer::elements);

/// For a catch block: keeps the exception's message, and gives its status.
bifold_status report_exception(std::string_view function) noexcept;

template <class Work>
bifold_status guarded(std::string_view function, const Work& work) noexcept try {
  work();
  return BIFOLD_OK;
} catch (...) {
  return report_exception(function);
}

template <class T>
T& required(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw InvalidArgument{detail::cat(name, " is null")};
  return *pointer;
}

inline Queue& queue_of(bifold_queue* queue) { return required(queue, "queue").queue; }

inline AnySpan any_span(const bifold_span& span, std::string_view name) {
  return std::visit(
      [&](const auto& all) -> AnySpan {
        detail::check_part(name, all.size(), span.offset, span.count);
        return all.subspan(span.offset, span.count);
      },
      required(span.buffer, detail::cat("the buffer of ", name)).elements);
}

template <class T>
Span<T> span_of(const bifold_span& span, std::string_view name) {
  constexpr std::array types{"i32", "u32", "i64", "u64", "f32", "f64"};
  const AnySpan any = any_span(span, name);
  if (const auto* typed = std::get_if<Span<T>>(&any)) return *typed;
  throw InvalidArgument{detail::cat(name, " holds ", types.at(any.index()), ", not ",
                                    types.at(AnySpan{Span<T>{}}.index()))};
}

}  // namespace bifold::c
