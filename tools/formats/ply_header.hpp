#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lines.hpp"

namespace formats::ply {

enum class Encoding { ascii, little_endian, big_endian };
enum class Kind { signed_integer, unsigned_integer, real };

struct Type {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
  Kind kind;
};

struct Property {
  std::string name;
  Type type;
  std::optional<Type> length;  ///< Only a list has one.
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties = {};
};

/// Its names are in lower case.
struct Header {
  Encoding encoding = Encoding::ascii;
  std::vector<Element> elements;
};

[[nodiscard]] std::string_view name_of(Encoding encoding);

/// Reads up to `end_header`. Throws FileError, also if the rest is too short for what it claims.
[[nodiscard]] Header read_header(Lines& lines);

}  // namespace formats::ply
