#pragma once

#include <filesystem>

#include "picture.hpp"

namespace formats {

/// Writes as `write_file` does. Throws FileError.
void write_png(const std::filesystem::path& path, const Picture& picture);

}  // namespace formats
