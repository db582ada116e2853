#include "output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>

#include "file_error.hpp"

namespace formats {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code store(const fs::path& path, const char* mode, std::span<const std::byte> bytes) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return last_error();
  std::error_code error;
  const bool written =
      bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  // EINVAL comes from a pipe or device, which has nothing to synchronise.
  if (!written || std::fflush(file) != 0 || (fsync(fileno(file)) != 0 && errno != EINVAL))
    error = last_error();
  if (std::fclose(file) != 0 && !error) error = last_error();
  return error;
}

std::error_code replace(const fs::path& path, fs::file_status old,
                        std::span<const std::byte> bytes) {
  std::error_code error;
  const fs::path target = exists(old) ? fs::canonical(path, error) : path;
  if (error) return error;
  // Renaming would replace even a read-only file.
  if (exists(old) && access(target.c_str(), W_OK) != 0) return last_error();

  const fs::path draft =
      target.parent_path() / (".bifold-" + std::to_string(std::random_device{}()));
  error = store(draft, "wbx", bytes);
  if (error == std::errc::file_exists) return error;
  std::error_code ignored;
  if (!error && exists(old)) fs::permissions(draft, old.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

void write_file(const fs::path& path, std::span<const std::byte> bytes) {
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  const std::error_code error =
      exists(old) && !is_regular_file(old) ? store(path, "wb", bytes) : replace(path, old, bytes);
  if (error) throw FileError{path, "cannot write it: " + error.message()};
}

}  // namespace formats
