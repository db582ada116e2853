#include <bifold/detail/scalars.hpp>

#include <algorithm>

namespace bifold::detail {

void MemberSearch::expect(std::span<const std::byte> value, std::size_t scalar_size,
                          bool is_float) {
  members_.push_back({{value.begin(), value.end()}, scalar_size, is_float});
}

ScalarPlaces MemberSearch::find_in(std::span<const std::byte> object) const {
  ScalarPlaces places;
  std::size_t next = 0;
  for (const auto& [value, size, is_float] : members_) {
    const std::span rest = object.subspan(next);
    const auto found = std::search(rest.begin(), rest.end(), value.begin(), value.end());
    if (found == rest.end()) return {};
    const auto start = next + static_cast<std::size_t>(found - rest.begin());
    for (next = start; next < start + value.size(); next += size)
      places.push_back(
          {static_cast<std::uint32_t>(next), static_cast<std::uint16_t>(size), is_float});
  }
  return places;
}

}  // namespace bifold::detail
