#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace formats {

/// All the bytes of a file or pipe. Throws FileError.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Makes or replaces the file, whole or not at all. A link is followed, and a pipe, a device or an
/// open descriptor is simply written to. Throws FileError.
void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

/// Throws the FileError that `write_file` would, as far as that can be known beforehand. Changes
/// nothing.
void check_writable(const std::filesystem::path& path);

}  // namespace formats
