#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace formats {

/// All the bytes of a file or pipe. Throws FileError.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Makes or replaces the file, whole or not at all. A link is followed, and a pipe, a device or an
/// open descriptor is simply written to. Throws FileError.
void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

using TakeBytes = std::function<void(std::span<const std::byte>)>;

/// Passes all of some content to its argument, piece by piece.
using GiveBytes = std::function<void(const TakeBytes&)>;

/// The same for content that need not fit in memory. If `give` throws, the file stays as it was.
void write_file_in_pieces(const std::filesystem::path& path, const GiveBytes& give);

/// Throws the FileError that `write_file` would, as far as that can be known beforehand. Changes
/// nothing.
void check_writable(const std::filesystem::path& path);

}  // namespace formats
