#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace formats {

/// What the readers and writers throw: "FILE: cause" or "FILE:LINE: cause".
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& path, const std::string& cause)
      : std::runtime_error{path.string() + ": " + cause} {}

  FileError(const std::filesystem::path& path, std::size_t line, const std::string& cause)
      : std::runtime_error{path.string() + ':' + std::to_string(line) + ": " + cause} {}
};

}  // namespace formats
