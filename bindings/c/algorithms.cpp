#include <bifold/reduce.hpp>
#include <bifold/scan.hpp>
#include <bifold/sort.hpp>

#include <cstring>
#include <optional>

#include "bindings/c/calls.hpp"

namespace bifold::c {
namespace {

template <class T>
std::optional<T> number_in(const bifold_number* number) {
  if (number == nullptr) return std::nullopt;
  T value{};
  std::memcpy(&value, number, sizeof value);
  return value;
}

void scan_any(bool inclusive, bifold_queue* queue, const bifold_span& input,
              const bifold_span& output, bifold_op op, const bifold_number* initial,
              const bifold_span* total) {
  const auto typed = [&]<class T>(const Span<T>& elements) {
    ScanOptions<T> options{static_cast<Op>(op), number_in<T>(initial)};
    if (total != nullptr) options.total = span_of<T>(*total, "total");
    detail::scan<T>(queue_of(queue), inclusive, elements, span_of<T>(output, "output"), options);
  };
  std::visit(typed, any_span(input, "input"));
}

SortOptions sort_options(bifold_order order, int begin_bit, int end_bit) {
  if (order != BIFOLD_ASCENDING && order != BIFOLD_DESCENDING) {
    throw InvalidArgument{
        detail::cat("the order is ", order, "; use BIFOLD_ASCENDING or BIFOLD_DESCENDING")};
  }
  return {static_cast<Order>(order), begin_bit,
          end_bit == BIFOLD_KEY_WIDTH ? std::nullopt : std::optional{end_bit}};
}

}  // namespace

extern "C" {

bifold_status bifold_inclusive_scan(bifold_queue* queue, bifold_span input, bifold_span output,
                                    bifold_op op, const bifold_number* initial,
                                    const bifold_span* total) {
  return guarded(__func__, [&] { scan_any(true, queue, input, output, op, initial, total); });
}

bifold_status bifold_exclusive_scan(bifold_queue* queue, bifold_span input, bifold_span output,
                                    bifold_op op, const bifold_number* initial,
                                    const bifold_span* total) {
  return guarded(__func__, [&] { scan_any(false, queue, input, output, op, initial, total); });
}

bifold_status bifold_reduce(bifold_queue* queue, bifold_span input, bifold_span result,
                            bifold_op op, const bifold_number* initial) {
  const auto typed = [&]<class T>(const Span<T>& elements) {
    reduce(queue_of(queue), elements, span_of<T>(result, "result"),
           {static_cast<Op>(op), number_in<T>(initial)});
  };
  return guarded(__func__, [&] { std::visit(typed, any_span(input, "input")); });
}

bifold_status bifold_sort(bifold_queue* queue, bifold_span keys, bifold_order order, int begin_bit,
                          int end_bit) {
  const auto typed = [&](const auto& typed_keys) {
    sort(queue_of(queue), typed_keys, sort_options(order, begin_bit, end_bit));
  };
  return guarded(__func__, [&] { std::visit(typed, any_span(keys, "keys")); });
}

bifold_status bifold_sort_by_key(bifold_queue* queue, bifold_span keys, bifold_span values,
                                 bifold_order order, int begin_bit, int end_bit) {
  const auto typed = [&](const auto& typed_keys, const auto& typed_values) {
    sort_by_key(queue_of(queue), typed_keys, typed_values, sort_options(order, begin_bit, end_bit));
  };
  return guarded(__func__,
                 [&] { std::visit(typed, any_span(keys, "keys"), any_span(values, "values")); });
}

}  // extern "C"
}  // namespace bifold::c
