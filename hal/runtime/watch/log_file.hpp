#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bifold::detail {

/// The file that a switch names. Nothing is buffered, so a crash loses nothing. For one thread at a
/// time.
///
/// Processes never share a file. An MPI rank other than 0 puts `.rankN` before the extension, and
/// a process that finds the file in use takes the first of `.2`, `.3` and so on that is not.
class LogFile {
 public:
  /// Empties the file. Throws FileError, which names `variable`.
  LogFile(std::string_view variable, const std::string& path);
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile();

  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  /// Adds `text` for good, and then `tail` until the next call. A pipe or a terminal cannot take a
  /// tail back, and so gets none. Throws FileError.
  void append(std::string_view text, std::string_view tail);

 private:
  bool try_to_claim(const std::string& path);
  [[noreturn]] void fail(int error) const;

  std::string variable_;
  std::string path_;
  int descriptor_ = -1;
  bool can_rewrite_ = false;
  std::size_t kept_bytes_ = 0;
  std::size_t all_bytes_ = 0;
};

}  // namespace bifold::detail
