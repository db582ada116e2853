#pragma once

// Writes a file whole or not at all. All in the header, for the tools write their files this way
// too.

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <system_error>
#include <type_traits>

namespace bifold::detail {

inline std::error_code last_file_error() { return {errno, std::generic_category()}; }

/// The error of a system call that returned `result`, if it failed.
inline std::error_code file_error_of(int result) {
  return result < 0 ? last_file_error() : std::error_code{};
}

inline std::error_code write_to_descriptor(int descriptor, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    if (const ssize_t written = write(descriptor, bytes.data(), bytes.size()); written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return last_file_error();
    }
  }
  return {};
}

/// Writes a file's content to the descriptor that it is given, in any number of pieces.
template <class Fill>
concept FillsFile = std::is_invocable_r_v<std::error_code, const Fill&, int>;

/// The next content of a file. Where the file system allows, it has no name until it is complete,
/// so that a process that is killed leaves nothing behind.
class DraftFile {
 public:
  explicit DraftFile(const std::filesystem::path& target)
      : target_{target},
        name_{target.parent_path() / (".bifold-" + std::to_string(std::random_device{}()))} {}
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  ~DraftFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (has_name_) unlink(name_.c_str());
  }

  [[nodiscard]] std::error_code open() {
    struct stat old{};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    // Renaming would replace even a read-only file.
    if (replaces && access(target_.c_str(), W_OK) != 0) return last_file_error();

    const mode_t mode = replaces ? old.st_mode & 0777U : 0666U;
    // A file with no name can only get one through /proc.
    if (access("/proc/self/fd", X_OK) == 0)
      descriptor_ = ::open(name_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor_ < 0) {
      descriptor_ = ::open(name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      if (descriptor_ < 0) return last_file_error();
      has_name_ = true;
    }
    if (replaces) fchmod(descriptor_, mode);  // undoes the umask
    return {};
  }

  /// Fills the open draft, and puts it in the target's place.
  [[nodiscard]] std::error_code commit(const FillsFile auto& fill) {
    if (const std::error_code error = fill(descriptor_)) return error;
    // EINVAL comes from a file system that cannot synchronise.
    if (fsync(descriptor_) != 0 && errno != EINVAL) return last_file_error();
    const std::string handle = "/proc/self/fd/" + std::to_string(descriptor_);
    if (!has_name_ &&
        linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      return last_file_error();
    has_name_ = std::rename(name_.c_str(), target_.c_str()) != 0;
    return has_name_ ? last_file_error() : std::error_code{};
  }

 private:
  std::filesystem::path target_;
  std::filesystem::path name_;
  int descriptor_ = -1;
  bool has_name_ = false;
};

/// What an output's path stands for, once its links are followed.
class OutputTarget {
 public:
  explicit OutputTarget(const std::filesystem::path& path)
      : path_{path.is_relative() && !path.empty() ? "." / path : path} {
    // A link's target need not exist yet, so the links are followed one by one.
    constexpr int most_links = 40;
    std::error_code ignored;
    for (int links = 0; links < most_links && is_symlink(path_, ignored); ++links) {
      const std::filesystem::path folder = canonical(path_.parent_path(), ignored);
      if (folder.string().starts_with("/proc/") && folder.filename() == "fd") {
        const std::string name = path_.filename().string();
        if (equivalent(folder, "/proc/self/fd", ignored))
          std::from_chars(name.data(), name.data() + name.size(), descriptor_.emplace());
        return;
      }
      path_ = folder / read_symlink(path_, ignored);
    }
    // To replace a file that a standard stream was sent to would lose its other contents.
    if (equivalent(path_, "/dev/stderr", ignored)) descriptor_ = STDERR_FILENO;
    if (equivalent(path_, "/dev/stdout", ignored)) descriptor_ = STDOUT_FILENO;
    const std::filesystem::file_status old = status(path_, ignored);
    is_replaced_ = !descriptor_ && !path_.empty() && status_known(old) &&
                   (!exists(old) || is_regular_file(old));
  }

  /// Otherwise it is a pipe, a device or an open descriptor, and is simply written to.
  [[nodiscard]] bool is_replaced() const { return is_replaced_; }

  /// The error that `write` would give, as far as that can be known. Changes nothing.
  [[nodiscard]] std::error_code check() const {
    // By trying, for permissions do not tell of every file system that takes no files.
    if (is_replaced_) return DraftFile{path_}.open();
    if (descriptor_ && (fcntl(*descriptor_, F_GETFL) & O_ACCMODE) == O_RDONLY)
      return std::make_error_code(std::errc::bad_file_descriptor);
    if (std::error_code ignored; is_directory(path_, ignored))
      return std::make_error_code(std::errc::is_a_directory);
    return descriptor_ ? std::error_code{} : file_error_of(access(path_.c_str(), W_OK));
  }

  [[nodiscard]] std::error_code write(std::span<const std::byte> bytes) const {
    return write([&](int descriptor) { return write_to_descriptor(descriptor, bytes); });
  }

  [[nodiscard]] std::error_code write(const FillsFile auto& fill) const {
    if (is_replaced_) {
      DraftFile draft{path_};
      const std::error_code error = draft.open();
      return error ? error : draft.commit(fill);
    }
    if (descriptor_) {
      // What has been printed so far comes first.
      if (*descriptor_ == STDOUT_FILENO && std::fflush(stdout) != 0) return last_file_error();
      return fill(*descriptor_);
    }
    const int descriptor = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0) return last_file_error();
    std::error_code error;
    try {
      error = fill(descriptor);
    } catch (...) {
      close(descriptor);
      throw;
    }
    const std::error_code closing = file_error_of(close(descriptor));
    return error ? error : closing;
  }

 private:
  std::filesystem::path path_;
  std::optional<int> descriptor_;  ///< Of this process.
  bool is_replaced_ = false;
};

/// Makes or replaces the file, whole or not at all. A link is followed, even if its target does not
/// exist yet. A pipe, a device or an open descriptor such as /dev/fd/3 is simply written to.
inline std::error_code write_whole_file(const std::filesystem::path& path,
                                        std::span<const std::byte> bytes) {
  return OutputTarget{path}.write(bytes);
}

/// The same for content that is made piece by piece. If `fill` throws, a file stays as it was.
std::error_code write_whole_file(const std::filesystem::path& path, const FillsFile auto& fill) {
  return OutputTarget{path}.write(fill);
}

}  // namespace bifold::detail
