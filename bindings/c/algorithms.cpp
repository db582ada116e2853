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
    const Span<T> results = span_of<T>(output, "output");
    inclusive ? inclusive_scan(queue_of(queue), elements, results, options)
              : exclusive_scan(queue_of(queue), elements, results, options);
  };
  std::visit(typed, any_span(input, "input"));
}

void sort_any(bifold_queue* queue, const bifold_span& keys, const bifold_span* values,
              bifold_order order, int begin_bit = 0, std::optional<int> end_bit = {}) {
  if (order != BIFOLD_ASCENDING && order != BIFOLD_DESCENDING) {
    throw InvalidArgument{
        detail::cat("the order is ", order, "; use BIFOLD_ASCENDING or BIFOLD_DESCENDING")};
  }
  const SortOptions options{static_cast<Order>(order), begin_bit, end_bit};
  if (values == nullptr) {
    std::visit([&](const auto& typed) { sort(queue_of(queue), typed, options); },
               any_span(keys, "keys"));
  } else {
    std::visit([&](const auto&... typed) { sort_by_key(queue_of(queue), typed..., options); },
               any_span(keys, "keys"), any_span(*values, "values"));
  }
}

}  // namespace

}  // namespace bifold::c

// Outside any namespace, or GCC would not export them.
using namespace bifold;
using namespace bifold::c;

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

bifold_status bifold_sort(bifold_queue* queue, bifold_span keys, bifold_order order) {
  return guarded(__func__, [&] { sort_any(queue, keys, nullptr, order); });
}

bifold_status bifold_sort_by_key(bifold_queue* queue, bifold_span keys, bifold_span values,
                                 bifold_order order) {
  return guarded(__func__, [&] { sort_any(queue, keys, &values, order); });
}

bifold_status bifold_sort_by_bits(bifold_queue* queue, bifold_span keys, const bifold_span* values,
                                  bifold_order order, int begin_bit, int end_bit) {
  return guarded(__func__, [&] { sort_any(queue, keys, values, order, begin_bit, end_bit); });
}
