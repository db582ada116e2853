// Each rank sorts its keys, learns where the ranks' shares divide them, and sends them there. They
// arrive in the order of the ranks, so that a second stable sort gives the order of one device.

#include <bifold/detail/distributed.hpp>

#include <algorithm>
#include <numeric>

#include "algorithms/distributed/all_to_all.hpp"
#include "algorithms/distributed/splitters.hpp"
#include "algorithms/sort/checks.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/watch/call.hpp"

namespace bifold::detail {
namespace {

using Counts = std::vector<std::uint64_t>;

/// Where each rank's share ends in the whole order.
Counts share_ends(Collective& collective, std::size_t count, bool evenly) {
  Counts counts = collective.network().deal(Counts(collective.size(), count));
  if (evenly) {
    const std::uint64_t all = std::reduce(counts.begin(), counts.end());
    for (std::size_t rank = 0; rank < counts.size(); ++rank)
      counts[rank] = (all / counts.size()) + (rank < all % counts.size() ? 1 : 0);
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

/// Where a column's new elements arrive. The old ones stay until all ranks have theirs.
class Arrival {
 public:
  Arrival(Queue& queue, const Column& column, std::size_t count) : column_{&column} {
    elements_ = column.allocate
                    ? column.allocate(count)
                    : scratch_.emplace(queue, count, column.elements.element_size).region();
  }

  [[nodiscard]] const Region& elements() const noexcept { return elements_; }

  /// Puts them in the column, and frees the memory that is left over.
  Region move_in(Queue& queue) {
    if (column_->adopt) {
      column_->adopt();
      return elements_;
    }
    copy(queue, elements_, column_->elements);
    scratch_.reset();
    return column_->elements;
  }

 private:
  const Column* column_;
  std::optional<Scratch> scratch_;
  Region elements_;
};

std::string_view sort_name(bool by_key, bool evenly) {
  if (evenly) return by_key ? "mpi::sort_by_key_evenly" : "mpi::sort_evenly";
  return by_key ? "mpi::sort_by_key" : "mpi::sort";
}

}  // namespace

void sort_across(Queue& queue, Collective& collective, const Type& key, const Column& keys,
                 const std::optional<Column>& values, const SortOptions& options) {
  const bool evenly = static_cast<bool>(keys.allocate);
  const std::string_view name = sort_name(values.has_value(), evenly);
  const Checks check{name};
  SortCall call;
  Call recorded{name, queue};
  const auto end = [&] {
    const Named sorted{"the key span", call.keys};
    call.values ? recorded.end({sorted, {"the value span", *call.values}}) : recorded.end({sorted});
  };
  const auto check_arguments = [&] {
    const Checks on_device{name, queue};
    Spans spans{on_device};
    call = checked_sort(on_device, spans, key, {keys.elements},
                        values ? std::optional{List{values->elements}} : std::nullopt, options);
  };
  if (collective.size() == 1) {
    check_arguments();
    check.naming_the_call([&] { dispatch_sort(queue, call); });
    return end();
  }
  collective.attempt(check_arguments);
  collective.agree(name, cat(static_cast<unsigned>(key.kind), " ", key.size, " ",
                             values ? values->elements.element_size : 0, " ",
                             call.descending ? 1 : 0, " ", call.begin_bit, " ", call.end_bit));

  Counts ends = share_ends(collective, call.keys.count, evenly);
  const std::size_t share =
      ends[collective.rank()] - (collective.rank() == 0 ? 0 : ends[collective.rank() - 1]);
  ends.pop_back();
  attempt_as(check, collective, [&] { dispatch_sort(queue, call); });
  Counts sent = keys_before(check, queue, collective, call, ends);
  sent.push_back(call.keys.count);
  std::adjacent_difference(sent.begin(), sent.end(), sent.begin());
  const Counts received = collective.network().deal(sent);

  std::vector<Arrival> arrivals;
  std::span<std::byte> staging;
  attempt_as(check, collective, [&] {
    staging = staging_for(queue, collective);
    arrivals.emplace_back(queue, keys, share);
    if (values) arrivals.emplace_back(queue, *values, share);
  });
  collective.agree(name);
  all_to_all(queue, collective, staging, {keys.elements, &sent},
             {arrivals[0].elements(), &received});
  if (values)
    all_to_all(queue, collective, staging, {values->elements, &sent},
               {arrivals[1].elements(), &received});
  collective.agree(name);

  attempt_as(check, collective, [&] {
    call.keys = arrivals[0].move_in(queue);
    if (values) call.values = arrivals[1].move_in(queue);
    call.length = {share};
    if (std::ranges::max(received) != share) dispatch_sort(queue, call);
  });
  collective.agree(name);
  end();
}

}  // namespace bifold::detail
