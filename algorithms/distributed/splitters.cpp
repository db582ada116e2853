// Finds the key at each place digit by digit, from the top, by summing counts over the ranks. No
// key is sent, and no sample can be unlucky.

#include "algorithms/distributed/splitters.hpp"

#include <algorithm>

#include "hal/runtime/allocation.hpp"

namespace bifold::detail {
namespace {

constexpr unsigned search_bits = 4;

/// The search for one place. It has narrowed to the keys that start with `prefix`.
struct PlaceSearch {
  std::uint64_t place = 0;
  std::uint64_t prefix = 0;
  std::uint64_t own_below = 0;
  std::uint64_t own_through = 0;
  std::uint64_t all_below = 0;
  bool settled = false;  ///< All or none of those keys come before the place.

  // The counts are of the keys up to the end of each digit.
  void narrow(std::span<const std::uint64_t> own, std::span<const std::uint64_t> all,
              unsigned shift) {
    std::size_t digit = 0;
    for (; digit + 1 < all.size() && all[digit] < place; ++digit) {
      own_below = own[digit];
      all_below = all[digit];
    }
    prefix |= digit << shift;
    own_through = own[digit];
    settled = all[digit] == place || all_below == place;
  }
};

}  // namespace

void count_up_to(Queue& queue, const SortCall& sorted, std::vector<std::uint64_t>& bounds) {
  const Scratch on_device{queue, bounds.size(), sizeof(std::uint64_t)};
  upload(queue, std::as_bytes(std::span{bounds}), on_device.region());
  count_sorted(queue, sorted, on_device.region());
  download(queue, on_device.region(), std::as_writable_bytes(std::span{bounds}));
}

std::vector<std::uint64_t> keys_before(const Checks& check, Queue& queue, Collective& collective,
                                       const SortCall& sorted,
                                       const std::vector<std::uint64_t>& places) {
  std::vector<PlaceSearch> searches(places.size());
  std::ranges::transform(places, searches.begin(), [&](std::uint64_t place) {
    return PlaceSearch{.place = place, .own_through = sorted.keys.count};
  });

  for (unsigned left = sorted.end_bit - sorted.begin_bit;
       left != 0 && !std::ranges::all_of(searches, &PlaceSearch::settled);) {
    const std::size_t digits = std::size_t{1} << std::min(left, search_bits);
    left -= std::min(left, search_bits);
    std::vector<std::uint64_t> own;
    for (const PlaceSearch& search : searches) {
      for (std::uint64_t digit = 0; digit < digits; ++digit)
        own.push_back(search.prefix | (((digit + 1) << left) - 1));
    }
    attempt_as(check, collective, [&] { count_up_to(queue, sorted, own); });
    std::vector<std::uint64_t> all = own;
    collective.network().sum(all);
    for (std::size_t i = 0; i < searches.size(); ++i) {
      searches[i].narrow(std::span{own}.subspan(i * digits, digits),
                         std::span{all}.subspan(i * digits, digits), left);
    }
  }

  // Of the keys that tie with the one at the place, those on lower ranks come first.
  std::vector<std::uint64_t> counts(searches.size());
  std::ranges::transform(searches, counts.begin(), [](const PlaceSearch& search) {
    return search.own_through - search.own_below;
  });
  collective.network().sum_lower_ranks(counts);
  std::ranges::transform(
      searches, counts, counts.begin(), [](const PlaceSearch& search, std::uint64_t lower) {
        const std::uint64_t wanted = search.place - search.all_below;
        return std::min(search.own_below + wanted - std::min(wanted, lower), search.own_through);
      });
  return counts;
}

}  // namespace bifold::detail
