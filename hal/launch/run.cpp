#include "hal/launch/run.hpp"

#include <algorithm>

#include "hal/runtime/device_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t widest_word = 16;

}  // namespace

Range groups_of_up_to(std::size_t size, const KernelState& kernel, std::size_t count) noexcept {
  const std::size_t group =
      std::min({size, kernel.entry.max_group_size, kernel.device->info().max_group_extent[0]});
  return whole_groups(count, group);
}

unsigned registers_for(std::size_t threads) noexcept {
  constexpr std::size_t register_file = 65536;
  constexpr std::size_t unit = 8;
  constexpr std::size_t warp_in_each_quarter = 128;  // the file is split among four schedulers
  const std::size_t each = register_file / round_up(threads, warp_in_each_quarter);
  return static_cast<unsigned>(std::min<std::size_t>(each / unit * unit, 255));
}

std::size_t word_size(const Region& region) noexcept {
  return lowest_bit(region.element_size | region.offset | widest_word);
}

std::string word_name(std::size_t bytes) {
  return bytes == widest_word ? "u32x4" : cat("u", 8 * bytes);
}

}  // namespace bifold::detail
