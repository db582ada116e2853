#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>

/// The number that all of `text` spells, in any locale. Nothing if there is none that fits a T.
template <class T>
std::optional<T> parse(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}
