#pragma once

#include <bifold/buffer.hpp>
#include <bifold/detail/distributed.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/exact_sum.hpp>
#include <bifold/products.hpp>
#include <bifold/reduce.hpp>
#include <bifold/scan.hpp>
#include <bifold/sort.hpp>

#include <mpi.h>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

// Algorithms on an array that is spread over MPI ranks, in the order of the ranks. Link
// `bifold::mpi`. Results have the bits that the local call gives for the whole array.
//
// All ranks must make each call, with the same types and options, and any call may wait. If a call
// fails on one rank, it throws on all. The error is that of the lowest rank that failed, and the
// message names that rank if there are several.
namespace bifold::mpi {

class Communicator;

namespace detail {
using namespace bifold::detail;  // NOLINT(google-build-using-namespace)
inline Collective& collective_of(const Communicator& ranks) noexcept;
}  // namespace detail

/// A cheap shared handle to a duplicate of your communicator. Used by one thread at a time.
class BIFOLD_API Communicator {
 public:
  /// All ranks make it together. Throws InvalidArgument if MPI is not running, or for a null
  /// communicator or an intercommunicator. It may be destroyed after `MPI_Finalize`.
  explicit Communicator(MPI_Comm communicator);

  /// Moving copies the handle, so it is never empty.
  Communicator(const Communicator&) = default;
  Communicator& operator=(const Communicator&) = default;
  ~Communicator() = default;

  /// This process's rank, and the number of ranks.
  [[nodiscard]] int rank() const noexcept { return rank_; }
  [[nodiscard]] int size() const noexcept { return size_; }

  /// Gives this rank a device. The ranks on a node take turns among the devices of the same model
  /// as `default_device()`. If `BIFOLD_DEVICE` holds an index, every rank uses that device. All
  /// ranks call this. Throws NoDevice.
  [[nodiscard]] Device choose_device() const;

  /// The bytes that Bifold has given MPI to send from this rank, including the buffers of
  /// collectives.
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept;

  /// Runs `work` on every rank. If it throws on one rank, this throws on all. So does any call on
  /// this communicator that the other ranks make within `work`. An exception that is not Bifold's
  /// reaches the other ranks as an Error.
  void together(const std::function<void()>& work) const;

 private:
  friend detail::Collective& detail::collective_of(const Communicator& ranks) noexcept;

  std::shared_ptr<detail::Collective> collective_;
  int rank_ = 0;
  int size_ = 1;
  int node_rank_ = 0;
};

namespace detail {

inline Collective& collective_of(const Communicator& ranks) noexcept { return *ranks.collective_; }

template <DeviceRange R>
Region elements_of(R& range) {
  return SpanAccess::region(range.span());
}

template <Expressible T>
void scan(Queue& queue, const Communicator& ranks, bool inclusive, const Formula& input,
          const Region& output, const ScanOptions<T>& options) {
  scan_across(queue, collective_of(ranks), make_fold(options.op, options.initial), inclusive, input,
              output, options.total ? std::optional{elements_of(*options.total)} : std::nullopt);
}

template <class T>
T reduced(std::string_view call, Queue& queue, const Communicator& ranks, const Fold& fold,
          const Formula& input) {
  std::array<std::byte, sizeof(T)> bytes{};
  reduce_across(call, queue, collective_of(ranks), fold, input, std::span<std::byte>{bytes});
  return std::bit_cast<T>(bytes);
}

}  // namespace detail

/// As `bifold::inclusive_scan`, over the whole array. On each rank, `options.total` gets the total
/// of all ranks. Also throws InvalidArgument if the ranks differ in the call, its types or its
/// options.
template <DeviceRange In, WritableDeviceRange Out>
  requires Expressible<ValueOf<Out>> && detail::WidensTo<ValueOf<In>, ValueOf<Out>>
void inclusive_scan(Queue& queue, const Communicator& ranks, In&& input, Out&& output,
                    const ScanOptions<ValueOf<Out>>& options = {}) {
  detail::scan(queue, ranks, true, detail::formula_of(input), detail::elements_of(output), options);
}

/// The same for `bifold::exclusive_scan`.
template <DeviceRange In, WritableDeviceRange Out>
  requires Expressible<ValueOf<Out>> && detail::WidensTo<ValueOf<In>, ValueOf<Out>>
void exclusive_scan(Queue& queue, const Communicator& ranks, In&& input, Out&& output,
                    const ScanOptions<ValueOf<Out>>& options = {}) {
  detail::scan(queue, ranks, false, detail::formula_of(input), detail::elements_of(output),
               options);
}

/// As `bifold::reduce`, over the whole array. Each rank gets the result in the one element of
/// `result`.
template <DeviceRange In, WritableDeviceRange Out>
  requires Expressible<ValueOf<Out>> && detail::WidensTo<ValueOf<In>, ValueOf<Out>>
void reduce(Queue& queue, const Communicator& ranks, In&& input, Out&& result,
            const ReduceOptions<ValueOf<Out>>& options = {}) {
  detail::reduce_across("mpi::reduce", queue, detail::collective_of(ranks),
                        detail::make_fold(options.op, options.initial), detail::formula_of(input),
                        detail::elements_of(result));
}

/// The same in the type `T`, returned to the host on each rank.
template <Expressible T, DeviceRange In>
  requires detail::WidensTo<ValueOf<In>, T>
[[nodiscard]] T reduce(Queue& queue, const Communicator& ranks, In&& input,
                       const ReduceOptions<std::type_identity_t<T>>& options = {}) {
  return detail::reduced<T>("mpi::reduce", queue, ranks,
                            detail::make_fold(options.op, options.initial),
                            detail::formula_of(input));
}

/// The same in the input's type.
template <DeviceRange In>
  requires Expressible<ValueOf<In>>
[[nodiscard]] ValueOf<In> reduce(Queue& queue, const Communicator& ranks, In&& input,
                                 const ReduceOptions<ValueOf<In>>& options = {}) {
  return mpi::reduce<ValueOf<In>>(queue, ranks, input, options);
}

/// As `bifold::transform_reduce`. The expression's `index` counts through the whole array. Also
/// throws InvalidArgument for an operand that is a counted span.
template <WritableDeviceRange Out>
  requires Expressible<ValueOf<Out>>
void transform_reduce(Queue& queue, const Communicator& ranks, const Expression& input,
                      Out&& result, const ReduceOptions<ValueOf<Out>>& options = {}) {
  detail::reduce_across("mpi::transform_reduce", queue, detail::collective_of(ranks),
                        detail::make_fold(options.op, options.initial),
                        detail::SpanAccess::formula(input), detail::elements_of(result));
}

/// The same in the type `T`, returned to the host on each rank.
template <Expressible T>
[[nodiscard]] T transform_reduce(Queue& queue, const Communicator& ranks, const Expression& input,
                                 const ReduceOptions<T>& options = {}) {
  return detail::reduced<T>("mpi::transform_reduce", queue, ranks,
                            detail::make_fold(options.op, options.initial),
                            detail::SpanAccess::formula(input));
}

/// As `bifold::dot`, over the whole arrays. Each rank gets the result.
template <DeviceRange X, DeviceRange Y, WritableDeviceRange Out, Scalar T = ValueOf<X>>
  requires std::same_as<ValueOf<Y>, T> && std::same_as<ValueOf<Out>, T>
void dot(Queue& queue, const Communicator& ranks, X&& x, Y&& y, Out&& result) {
  detail::reduce_across(
      "mpi::dot", queue, detail::collective_of(ranks), detail::make_fold<T>(Op::sum, {}),
      detail::products_of(detail::element_of<T>, detail::list_of(x), detail::list_of(y)),
      detail::elements_of(result));
}

/// The same, returned to the host.
template <DeviceRange X, DeviceRange Y, Scalar T = ValueOf<X>>
  requires std::same_as<ValueOf<Y>, T>
[[nodiscard]] T dot(Queue& queue, const Communicator& ranks, X&& x, Y&& y) {
  return detail::reduced<T>(
      "mpi::dot", queue, ranks, detail::make_fold<T>(Op::sum, {}),
      detail::products_of(detail::element_of<T>, detail::list_of(x), detail::list_of(y)));
}

/// As `bifold::norm`, over the whole array. Each rank gets the result.
template <DeviceRange X, WritableDeviceRange Out>
  requires std::same_as<ValueOf<Out>, detail::MagnitudeOf<ValueOf<X>>>
void norm(Queue& queue, const Communicator& ranks, X&& x, Out&& result) {
  detail::reduce_across("mpi::norm", queue, detail::collective_of(ranks),
                        detail::root_of_sum(sizeof(ValueOf<Out>)),
                        detail::squares_of(detail::element_of<ValueOf<X>>, detail::list_of(x)),
                        detail::elements_of(result));
}

/// The same, returned to the host.
template <DeviceRange X, class Real = detail::MagnitudeOf<ValueOf<X>>>
[[nodiscard]] Real norm(Queue& queue, const Communicator& ranks, X&& x) {
  return detail::reduced<Real>(
      "mpi::norm", queue, ranks, detail::root_of_sum(sizeof(Real)),
      detail::squares_of(detail::element_of<ValueOf<X>>, detail::list_of(x)));
}

/// The exact sum of all ranks' values, rounded once. Each rank gets the result. `values` may be a
/// counted span.
template <DeviceList In, WritableDeviceRange Out>
  requires detail::RealNumber<ValueOf<In>> && std::same_as<ValueOf<In>, ValueOf<Out>>
void exact_sum(Queue& queue, const Communicator& ranks, In&& values, Out&& result) {
  detail::exact_sum_across(queue, detail::collective_of(ranks), detail::type_of<ValueOf<In>>,
                           detail::list_of(values), detail::elements_of(result));
}

/// The same, returned to the host.
template <DeviceList In>
  requires detail::RealNumber<ValueOf<In>>
[[nodiscard]] ValueOf<In> exact_sum(Queue& queue, const Communicator& ranks, In&& values) {
  std::array<std::byte, sizeof(ValueOf<In>)> bytes{};
  detail::exact_sum_across(queue, detail::collective_of(ranks), detail::type_of<ValueOf<In>>,
                           detail::list_of(values), std::span<std::byte>{bytes});
  return std::bit_cast<ValueOf<In>>(bytes);
}

/// Sums the ranks' accumulators cell by cell, with no rounding, and leaves the sums in all of them.
/// Scratch: 8 bytes a cell for each word in use, which is at most `memory_bytes()` plus 16 bytes a
/// cell. Throws InvalidArgument if the accumulators differ in size, type or range. After an error
/// they are as they were, unless a device itself has failed.
template <detail::RealNumber T>
void all_reduce(Queue& queue, const Communicator& ranks, Accumulator<T>& accumulator) {
  detail::all_reduce_across(queue, detail::collective_of(ranks), detail::type_of<T>,
                            detail::AccumulatorAccess::cells(accumulator));
}

/// As `bifold::sort`, over the whole array and with the same scratch. Each rank ends with as many
/// keys as it had. No error loses an element. After any error but InvalidArgument, elements may
/// have moved, even between ranks.
template <WritableDeviceRange Keys>
  requires Number<ValueOf<Keys>>
void sort(Queue& queue, const Communicator& ranks, Keys&& keys, const SortOptions& options = {}) {
  detail::sort_across(queue, detail::collective_of(ranks), detail::type_of<ValueOf<Keys>>,
                      {detail::elements_of(keys)}, std::nullopt, options);
}

/// The same, and moves `values` with the keys.
template <WritableDeviceRange Keys, WritableDeviceRange Values>
  requires Number<ValueOf<Keys>>
void sort_by_key(Queue& queue, const Communicator& ranks, Keys&& keys, Values&& values,
                 const SortOptions& options = {}) {
  detail::sort_across(queue, detail::collective_of(ranks), detail::type_of<ValueOf<Keys>>,
                      {detail::elements_of(keys)}, detail::Column{detail::elements_of(values)},
                      options);
}

/// As `sort`, but each rank ends with an even share of the keys. If some are left over, the lower
/// ranks get one more each. The buffer may move to new memory, and spans made earlier still refer
/// to the old.
template <Number Key>
void sort_evenly(Queue& queue, const Communicator& ranks, Buffer<Key>& keys,
                 const SortOptions& options = {}) {
  detail::sort_across(queue, detail::collective_of(ranks), detail::type_of<Key>,
                      detail::replaceable(queue, keys), std::nullopt, options);
}

/// The same, and moves `values` with the keys.
template <Number Key, Storable Value>
void sort_by_key_evenly(Queue& queue, const Communicator& ranks, Buffer<Key>& keys,
                        Buffer<Value>& values, const SortOptions& options = {}) {
  detail::sort_across(queue, detail::collective_of(ranks), detail::type_of<Key>,
                      detail::replaceable(queue, keys), detail::replaceable(queue, values),
                      options);
}

/// A plan that sends each element to the rank named for it. Any number of arrays can be sent by one
/// plan, in either direction. It is a cheap shared handle that keeps 4 bytes an element on the
/// device.
class Exchange {
 public:
  /// Element i will go to rank `destinations[i]`. Throws InvalidArgument if that is no rank, or for
  /// 2^32 elements or more.
  template <DeviceRange Ranks>
    requires Index<ValueOf<Ranks>> && (sizeof(ValueOf<Ranks>) == 4)
  Exchange(Queue& queue, const Communicator& ranks, Ranks&& destinations)
      : ranks_{ranks},
        route_{detail::plan_route(queue, detail::collective_of(ranks),
                                  detail::elements_of(destinations))} {}

  Exchange(const Exchange&) = default;
  Exchange& operator=(const Exchange&) = default;
  ~Exchange() = default;

  /// How many elements this rank sends and receives in `forward`, including those that it sends to
  /// itself.
  [[nodiscard]] std::size_t sent() const noexcept {
    return detail::arriving(*route_, detail::Way::backward);
  }
  [[nodiscard]] std::size_t received() const noexcept {
    return detail::arriving(*route_, detail::Way::forward);
  }

  /// Sends each element to its destination. Elements arrive in the order of the ranks that sent
  /// them, and then of their indices there. Scratch: `sent()` elements. Throws InvalidArgument if a
  /// size is wrong or the spans overlap.
  template <DeviceRange In, WritableDeviceRange Out>
    requires std::same_as<ValueOf<In>, ValueOf<Out>>
  void forward(Queue& queue, In&& input, Out&& output) const {
    travel(queue, detail::Way::forward, detail::elements_of(input),
           [&] { return detail::elements_of(output); });
  }

  /// The same, into a new buffer.
  template <DeviceRange In>
  [[nodiscard]] Buffer<ValueOf<In>> forward(Queue& queue, In&& input) const {
    Buffer<ValueOf<In>> output;
    travel(queue, detail::Way::forward, detail::elements_of(input), [&] {
      output = {queue, received()};
      return detail::elements_of(output);
    });
    return output;
  }

  /// The reverse of `forward`. Takes a reply for each element received, and sends it to the place
  /// that the element came from.
  template <DeviceRange In, WritableDeviceRange Out>
    requires std::same_as<ValueOf<In>, ValueOf<Out>>
  void backward(Queue& queue, In&& replies, Out&& output) const {
    travel(queue, detail::Way::backward, detail::elements_of(replies),
           [&] { return detail::elements_of(output); });
  }

 private:
  void travel(Queue& queue, detail::Way way, const detail::Region& input,
              const std::function<detail::Region()>& output) const {
    detail::travel(queue, detail::collective_of(ranks_), *route_, way, input, output);
  }

  Communicator ranks_;
  std::shared_ptr<const detail::Route> route_;
};

}  // namespace bifold::mpi
