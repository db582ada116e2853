#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cli {

/// A value to print as JSON. nlohmann-json's header takes so long to compile that only json.cpp
/// includes it.
class Json {
 public:
  using Fields = std::vector<std::pair<std::string, Json>>;

  Json(bool value);
  Json(std::uint64_t value);
  Json(double value);
  Json(std::string_view value);
  Json(const char* value) : Json{std::string_view{value}} {}
  Json(const std::string& value) : Json{std::string_view{value}} {}
  Json(std::unsigned_integral auto value) : Json{std::uint64_t{value}} {}
  Json(const std::vector<Json>& items);

  template <class T, std::size_t N>
  Json(const std::array<T, N>& items) : Json{std::vector<Json>(items.begin(), items.end())} {}

  /// The fields keep their order.
  [[nodiscard]] static Json object(const Fields& fields);

  /// Indented, and ending in a newline. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string text() const;

 private:
  Json() = default;

  std::shared_ptr<const nlohmann::ordered_json> value_;
};

}  // namespace cli
