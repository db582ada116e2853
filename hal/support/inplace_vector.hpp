#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace bifold::detail {

/// The part of C++26's `std::inplace_vector` that calls and launches need. Unused room costs no
/// time.
template <class T, std::size_t Capacity>
  requires std::is_trivially_destructible_v<T>
class InplaceVector {
 public:
  // NOLINTBEGIN(cppcoreguidelines-pro-type-union-access, cppcoreguidelines-pro-type-member-init)
  InplaceVector() {}  // NOLINT(modernize-use-equals-default): the union would delete it

  /// Throws `std::out_of_range` if it is full.
  template <class... Args>
  T& emplace_back(Args&&... args) {
    T* const added = std::construct_at(&elements.at(size_), std::forward<Args>(args)...);
    ++size_;
    return *added;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::span<const T> span() const noexcept { return {elements.data(), size_}; }
  // NOLINTEND(cppcoreguidelines-pro-type-union-access, cppcoreguidelines-pro-type-member-init)

 private:
  std::size_t size_ = 0;
  union {
    std::array<T, Capacity> elements;
  };
};

}  // namespace bifold::detail
