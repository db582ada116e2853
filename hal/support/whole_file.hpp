#pragma once

// All in the header, for the tools write their files this way too.

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <random>
#include <span>
#include <string>
#include <system_error>

namespace bifold::detail {

inline std::error_code last_file_error() { return {errno, std::generic_category()}; }

inline std::error_code write_through(const std::filesystem::path& path, const char* mode,
                                     std::span<const std::byte> bytes) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return last_file_error();
  std::error_code error;
  const bool written =
      bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  // EINVAL comes from a pipe or device, which has nothing to synchronise.
  if (!written || std::fflush(file) != 0 || (fsync(fileno(file)) != 0 && errno != EINVAL))
    error = last_file_error();
  if (std::fclose(file) != 0 && !error) error = last_file_error();
  return error;
}

inline std::error_code write_and_rename(const std::filesystem::path& path,
                                        std::filesystem::file_status old,
                                        std::span<const std::byte> bytes) {
  std::error_code error;
  const std::filesystem::path target = exists(old) ? std::filesystem::canonical(path, error) : path;
  if (error) return error;
  // Renaming would replace even a read-only file.
  if (exists(old) && access(target.c_str(), W_OK) != 0) return last_file_error();

  const std::filesystem::path draft =
      target.parent_path() / (".bifold-" + std::to_string(std::random_device{}()));
  error = write_through(draft, "wbx", bytes);
  if (error == std::errc::file_exists) return error;
  std::error_code ignored;
  if (!error && exists(old)) std::filesystem::permissions(draft, old.permissions(), ignored);
  if (!error) std::filesystem::rename(draft, target, error);
  if (error) std::filesystem::remove(draft, ignored);
  return error;
}

/// Makes or replaces the file, whole or not at all. A link is followed, and a pipe or device is
/// simply written to.
inline std::error_code write_whole_file(const std::filesystem::path& path,
                                        std::span<const std::byte> bytes) {
  std::error_code ignored;
  // A file that standard output was sent to must not be replaced, or its other contents are lost.
  if (std::filesystem::equivalent(path, "/dev/stdout", ignored)) {
    const bool written =
        bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size();
    return written && std::fflush(stdout) == 0 ? std::error_code{} : last_file_error();
  }
  const std::filesystem::file_status old = std::filesystem::status(path, ignored);
  return exists(old) && !is_regular_file(old) ? write_through(path, "wb", bytes)
                                              : write_and_rename(path, old, bytes);
}

}  // namespace bifold::detail
