#include "output_check.hpp"

#include <unistd.h>

#include <random>
#include <string>
#include <system_error>

#include "file_error.hpp"
#include "hal/support/whole_file.hpp"

namespace formats {
namespace {

/// By trying, for permissions do not tell of every file system that takes no files.
std::error_code refusal_of_folder(const std::filesystem::path& folder) {
  const std::filesystem::path trial =
      folder / (".bifold-" + std::to_string(std::random_device{}()));
  std::error_code error = bifold::detail::write_through(trial, "wbx", {});
  if (!error) std::filesystem::remove(trial, error);
  return error;
}

std::error_code refusal_of_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status old = std::filesystem::status(path, error);
  if (!status_known(old)) return error;
  if (!exists(old)) return refusal_of_folder(path.parent_path());
  if (is_directory(old)) return std::make_error_code(std::errc::is_a_directory);
  if (access(path.c_str(), W_OK) != 0) return bifold::detail::last_file_error();
  if (!is_regular_file(old)) return {};
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  return error ? error : refusal_of_folder(target.parent_path());
}

}  // namespace

void check_writable(const std::filesystem::path& path) {
  const std::error_code error = refusal_of_file(path);
  if (error) throw FileError{path, "cannot write it: " + error.message()};
}

}  // namespace formats
