#pragma once

#include <bifold/detail/region.hpp>
#include <bifold/dialect_name.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes copy_of_bytes(const T& value) {
  const std::span<const std::byte> bytes = bytes_of(value);
  return {bytes.begin(), bytes.end()};
}

/// An expression in the dialect, and the file that declares what it uses.
struct Text {
  std::string expression;
  std::string file = {};
  std::string definitions = {};
};

enum class Role {
  vector,         ///< The span's element at each index.
  previous,       ///< The one before that; at index 0, the first.
  device_scalar,  ///< The span's one element.
  value,
};

/// What a name in an expression stands for.
struct Term {
  std::string name;
  Role role = Role::vector;
  Element element;
  List list = {};
  Bytes value = {};
  std::string_view label = {};  ///< What errors call it, if not by its name.
};

/// A value for each index. It owns no device memory.
struct Formula {
  Text text;
  std::vector<Term> terms;
};

/// A span's own elements.
inline Formula formula_of(const Element& element, const List& list,
                          std::string_view label = "the input") {
  return {{"x"}, {{"x", Role::vector, element, list, {}, label}}};
}

}  // namespace bifold::detail
