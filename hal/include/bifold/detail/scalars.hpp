#pragma once

// Where the numbers lie within an element. A digest needs that to skip padding and to tell a NaN.

#include <bifold/detail/export.hpp>
#include <bifold/detail/type.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace bifold {
struct Half;
}

namespace bifold::detail {

/// One number of an element. Its size is 1, 2, 4 or 8.
struct ScalarPlace {
  std::uint32_t offset = 0;
  std::uint16_t size = 1;
  bool is_float = false;
};

/// In the order of their offsets. Empty if they are not known, and then each byte counts as one.
using ScalarPlaces = std::vector<ScalarPlace>;
using FindScalars = ScalarPlaces (*)();

/// Finds the members of a struct by the values that they were initialised with.
class BIFOLD_API MemberSearch {
 public:
  /// The next member has these bytes, and is made of numbers of that size.
  void expect(std::span<const std::byte> value, std::size_t scalar_size, bool is_float);

  /// Empty unless all members are there, as bit-fields are not.
  [[nodiscard]] ScalarPlaces find_in(std::span<const std::byte> object) const;

 private:
  struct Member {
    std::vector<std::byte> value;
    std::size_t scalar_size;
    bool is_float;
  };

  std::vector<Member> members_;
};

template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> && !std::same_as<T, Half>;

/// Initialises any one member but a plain struct or an array, which brace elision then enters.
struct MemberProbe {
  MemberSearch* search;

  template <class T>
    requires(std::is_trivially_copyable_v<T> && !PlainStruct<T>)
  operator T() && {
    if constexpr ((std::is_arithmetic_v<T> || std::is_enum_v<T>) && sizeof(T) <= 8) {
      const T one = static_cast<T>(1);
      search->expect(std::as_bytes(std::span{&one, 1}), sizeof(T), std::is_floating_point_v<T>);
      return one;
    } else {
      constexpr bool is_float = Complex<T> || std::same_as<T, Half>;
      std::array<std::byte, sizeof(T)> ones{};
      ones.fill(std::byte{1});
      search->expect(ones, Complex<T> ? sizeof(T) / 2 : is_float ? sizeof(T) : 1, is_float);
      return std::bit_cast<T>(ones);
    }
  }
};

template <std::size_t>
using NthProbe = MemberProbe;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/// Adds probes until each member has one.
template <PlainStruct T, std::size_t... Index>
ScalarPlaces probed_scalars() {
  constexpr std::size_t most_members = 64;
  constexpr std::size_t count = sizeof...(Index);
  if constexpr (count < most_members && requires { T{NthProbe<Index>{}..., MemberProbe{}}; }) {
    return probed_scalars<T, Index..., count>();
  } else if constexpr (count == 0 || requires { T{NthProbe<Index>{}..., {}}; }) {
    return {};
  } else {
    MemberSearch search;
    alignas(T) std::array<std::byte, sizeof(T)> zeros{};
    ::new (zeros.data()) T{NthProbe<Index>{&search}...};
    return search.find_in(zeros);
  }
}

#pragma GCC diagnostic pop

template <class T>
ScalarPlaces scalars_of() {
  struct Wrapper {
    T element;
  };
  return probed_scalars<Wrapper>();
}

}  // namespace bifold::detail
