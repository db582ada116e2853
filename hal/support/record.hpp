#pragma once

// The layout of whatever Bifold stores: a heading, then each field as its length and its bytes,
// then the fingerprint of all that. Numbers have 64 bits, lowest byte first.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

/// 64-bit FNV-1a. Stored files depend on it.
std::uint64_t fingerprint(std::string_view bytes) noexcept;

/// The same for bytes that follow others, whose fingerprint is `so_far`.
std::uint64_t fingerprint(std::uint64_t so_far, std::span<const std::byte> bytes) noexcept;

std::string seal(std::string_view heading, std::span<const std::string_view> fields);

/// The fields, within `record`. Nothing if it has another heading or is damaged.
std::optional<std::vector<std::string_view>> unseal(std::string_view heading,
                                                    std::string_view record);

}  // namespace bifold::detail
