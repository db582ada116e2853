#pragma once

// The calls of <bifold/mpi.hpp> with their types erased. They know nothing of MPI itself.

#include <bifold/buffer.hpp>
#include <bifold/detail/export.hpp>
#include <bifold/detail/fold.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/queue.hpp>
#include <bifold/sort.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

namespace bifold::detail {

class Collective;
struct Route;
struct SumCells;

BIFOLD_API void scan_across(Queue& queue, Collective& collective, const Fold& fold, bool inclusive,
                            const Formula& input, const Region& output,
                            const std::optional<Region>& total);

/// One element, on the device or on the host.
using ResultPlace = std::variant<Region, std::span<std::byte>>;

BIFOLD_API void reduce_across(std::string_view call, Queue& queue, Collective& collective,
                              const Fold& fold, const Formula& input, const ResultPlace& result);

BIFOLD_API void exact_sum_across(Queue& queue, Collective& collective, const Type& term,
                                 const List& values, const ResultPlace& result);

BIFOLD_API void all_reduce_across(Queue& queue, Collective& collective, const Type& term,
                                  const SumCells& cells);

/// The keys or the values of a sort.
struct Column {
  Region elements;

  // For an even share: makes a successor of that size, and then puts it in the buffer's place.
  std::function<Region(std::size_t)> allocate = {};
  std::function<void()> adopt = {};
};

template <Storable T>
Column replaceable(Queue& queue, Buffer<T>& buffer) {
  const auto next = std::make_shared<Buffer<T>>();
  return {SpanAccess::region(buffer.span()),
          [&queue, next](std::size_t count) {
            *next = Buffer<T>{queue, count};
            return SpanAccess::region(next->span());
          },
          [&buffer, next] { buffer = std::move(*next); }};
}

BIFOLD_API void sort_across(Queue& queue, Collective& collective, const Type& key,
                            const Column& keys, const std::optional<Column>& values,
                            const SortOptions& options);

enum class Way { forward, backward };

BIFOLD_API std::shared_ptr<const Route> plan_route(Queue& queue, Collective& collective,
                                                   const Region& ranks);

/// How many elements arrive here when they go that way.
BIFOLD_API std::size_t arriving(const Route& route, Way way) noexcept;

/// `output` may allocate.
BIFOLD_API void travel(Queue& queue, Collective& collective, const Route& route, Way way,
                       const Region& input, const std::function<Region()>& output);

}  // namespace bifold::detail
