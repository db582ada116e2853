#pragma once

#include <bifold/detail/type.hpp>
#include <bifold/number.hpp>

#include <string_view>
#include <type_traits>

namespace bifold {

/// Specialise this to use a struct in expressions and operators: it is what their definitions call
/// the struct.
template <class T>
inline constexpr std::string_view dialect_name{};

/// What expressions and operators can handle: scalars, enumerations, the dialect's vectors,
/// `std::complex`, and structs that have a `dialect_name`.
template <class T>
concept Expressible =
    std::is_trivially_copyable_v<T> && (AnyNumber<T> || std::is_enum_v<T> || detail::Complex<T> ||
                                        detail::type_of<T>.lanes > 1 || !dialect_name<T>.empty());

namespace detail {

/// A type that kernel text can spell. Only a struct has a name here.
struct Element {
  Type type;
  std::string_view name = {};
};

template <class T>
inline constexpr Element element_of{type_of<T>, dialect_name<T>};

}  // namespace detail

}  // namespace bifold
