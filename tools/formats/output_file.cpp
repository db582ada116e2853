#include "output_file.hpp"

#include "file_error.hpp"
#include "hal/support/whole_file.hpp"

namespace formats {

void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  const std::error_code error = bifold::detail::write_whole_file(path, bytes);
  if (error) throw FileError{path, "cannot write it: " + error.message()};
}

}  // namespace formats
