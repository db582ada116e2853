#include <bifold/detail/distributed.hpp>
#include <bifold/permute.hpp>
#include <bifold/transfer.hpp>

#include <numeric>

#include "algorithms/distributed/all_to_all.hpp"
#include "algorithms/distributed/splitters.hpp"
#include "algorithms/sort/indices.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/spans.hpp"

namespace bifold::detail {

struct Route {
  Buffer<std::uint32_t> order;  ///< Of the elements, by the rank that they go to.
  std::vector<std::uint64_t> sent;
  std::vector<std::uint64_t> received;
  std::size_t serial = 0;
};

namespace {

constexpr Type order_type = type_of<std::uint32_t>;

void order_by_rank(const Checks& check, Queue& queue, const Region& ranks, Route& route) {
  Buffer<std::int32_t> sorted{queue, ranks.count};
  route.order = {queue, ranks.count};
  // As unsigned keys, negative ranks come last too.
  const SortCall call{order_type,
                      SpanAccess::region(sorted.span()),
                      SpanAccess::region(route.order.span()),
                      {ranks.count},
                      false,
                      0,
                      32};
  copy(queue, ranks, call.keys);
  sort_indices(check.call(), queue, order_type, call);

  std::vector<std::uint64_t>& ends = route.sent;
  std::iota(ends.begin(), ends.end(), std::uint64_t{0});
  count_up_to(queue, call, ends);
  if (const std::size_t valid = ends.back(); valid != ranks.count) {
    check.refuse("element ", to_host(queue, route.order.subspan(valid, 1)).front(), " is for rank ",
                 to_host(queue, sorted.subspan(valid, 1)).front(), ", but the ranks are 0 to ",
                 ends.size() - 1);
  }
  std::adjacent_difference(ends.begin(), ends.end(), ends.begin());
}

}  // namespace

std::shared_ptr<const Route> plan_route(Queue& queue, Collective& collective, const Region& ranks) {
  constexpr std::string_view name = "mpi::Exchange";
  Call call{name, queue};
  const auto route = std::make_shared<Route>();
  route->sent.resize(collective.size());
  collective.attempt([&] {
    const Checks check{name, queue};
    check.on_device({"the rank span", ranks});
    check.fits_32_bits({"the rank span", ranks});
    check.naming_the_call([&] { order_by_rank(check, queue, ranks, *route); });
  });
  collective.agree(name);
  route->received = collective.network().deal(route->sent);
  route->serial = collective.next_serial();
  call.end();
  return route;
}

std::size_t arriving(const Route& route, Way way) noexcept {
  return way == Way::backward ? route.order.size()
                              : std::reduce(route.received.begin(), route.received.end());
}

void travel(Queue& queue, Collective& collective, const Route& route, Way way, const Region& input,
            const std::function<Region()>& output) {
  const bool forward = way == Way::forward;
  const std::string_view name = forward ? "mpi::Exchange::forward" : "mpi::Exchange::backward";
  Call call{name, queue};
  const Region order = SpanAccess::region(route.order.span());
  std::optional<Scratch> scratch;
  std::span<std::byte> staging;
  Region packed;
  Region to;
  attempt_as(Checks{name}, collective, [&] {
    const Checks check{name, queue};
    to = output();
    check.on_device({"the exchange", order});
    check.same_count({"the input", input}, "what it sends",
                     arriving(route, forward ? Way::backward : Way::forward));
    check.same_count({"the output", to}, "what it receives", arriving(route, way));
    Spans spans{check};
    spans.also_reads("the input", {input});
    spans.also_writes("the output", {to});

    staging = staging_for(queue, collective);
    packed = scratch.emplace(queue, order.count, input.element_size).region();
    if (forward) gather(queue, {input}, order_type, {order}, {packed});
  });
  collective.agree(name, cat(route.serial, " ", input.element_size));

  if (forward) {
    all_to_all(queue, collective, staging, {packed, &route.sent}, {to, &route.received});
  } else {
    all_to_all(queue, collective, staging, {input, &route.received}, {packed, &route.sent});
    collective.attempt(
        [&] { scatter(queue, {packed}, order_type, {order}, {to}, {.distinct = true}); });
  }
  collective.agree(name);
  call.end({{"the output", to}});
}

}  // namespace bifold::detail
