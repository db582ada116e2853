#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

namespace conformance {

/// A file in a folder of its own, for a scope.
struct TemporaryFile {
  std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                 ("bifold file " + std::to_string(std::random_device{}()));
  std::filesystem::path path = folder / "saved";

  TemporaryFile() { std::filesystem::create_directory(folder); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  [[nodiscard]] std::string read() const {
    std::ostringstream bytes;
    bytes << std::ifstream{path, std::ios::binary}.rdbuf();
    return bytes.str();
  }
};

}  // namespace conformance
