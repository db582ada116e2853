#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace bifold::detail {

/// A string_view that cannot dangle. As a constant it refers to its characters, which are then
/// static. Made at run time, it owns a copy of them.
class String : public std::string_view {
 public:
  constexpr String() noexcept = default;

  template <std::convertible_to<std::string_view> Characters>
  constexpr String(const Characters& characters)
      : std::string_view(static_cast<std::string_view>(characters)) {
    if (!std::is_constant_evaluated()) own();
  }

  constexpr String(const char* start, std::size_t size) : String{std::string_view{start, size}} {}

  template <std::contiguous_iterator Iterator>
  constexpr String(Iterator begin, Iterator end) : String{std::string_view{begin, end}} {}

  constexpr String(const String& other) : std::string_view{other} {
    if (other.owned_ != nullptr) own();
  }
  constexpr String(String&& other) noexcept { swap(other); }
  constexpr String& operator=(String other) noexcept {
    swap(other);
    return *this;
  }
  constexpr ~String() { delete owned_; }

  constexpr void swap(String& other) noexcept {
    std::string_view::swap(other);
    std::swap(owned_, other.owned_);
  }

 private:
  void own() {
    // No smart pointer can be a constant in C++20.
    owned_ = empty() ? nullptr : new std::string{data(), size()};
    std::string_view::operator=(owned_ != nullptr ? std::string_view{*owned_} : "");
  }

  const std::string* owned_ = nullptr;
};

}  // namespace bifold::detail
