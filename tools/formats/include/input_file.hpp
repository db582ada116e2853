#pragma once

#include <filesystem>
#include <string>

namespace formats {

/// All the bytes of a file or pipe. Throws FileError.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

}  // namespace formats
