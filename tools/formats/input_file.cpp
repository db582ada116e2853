#include "input_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "file_error.hpp"

namespace formats {

std::string read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (is_directory(status)) throw FileError{path, "this is a folder, not a file"};
  // It might never end.
  if (is_character_file(status)) throw FileError{path, "this is a device, not a file"};

  std::ifstream file{path, std::ios::binary};
  if (!file) throw FileError{path, "cannot open it: " + std::generic_category().message(errno)};
  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, error); !error) bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0)
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  if (file.bad())
    throw FileError{path, "cannot read it: " + std::generic_category().message(errno)};
  return bytes;
}

}  // namespace formats
