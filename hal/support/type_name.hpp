#pragma once

#include <bifold/detail/type.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "hal/support/text.hpp"

namespace bifold::detail {

/// The dialect's name for a number or a vector; for any other type, a description.
inline std::string type_name(const Type& type) {
  if (type.kind == Kind::unusable) return "a bool or a hidden pointer";
  if (type.kind == Kind::record) {
    return cat("a struct of ", counted(type.size, "byte"), " aligned to ", type.alignment);
  }
  if (type.kind == Kind::complex) return cat("c", 4 * type.size);
  const std::string_view letter =
      std::string_view{"iuf"}.substr(static_cast<std::size_t>(type.kind) - 1, 1);
  return cat(letter, 8 * type.size / type.lanes, type.lanes == 1 ? "" : cat("x", type.lanes));
}

}  // namespace bifold::detail
