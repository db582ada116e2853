#pragma once

#include <filesystem>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace formats {

/// What the readers and writers throw: "FILE: cause", or "FILE:LINE: cause" unless `line` is 0.
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& path, const std::string& cause, std::size_t line = 0)
      : std::runtime_error{path.string() + (line == 0 ? "" : ':' + std::to_string(line)) + ": " +
                           cause} {}
};

/// What a parser or a codec throws, which sees only bytes and not the file's name.
struct Refusal : std::runtime_error {
  Refusal(std::size_t at, const std::string& cause) : std::runtime_error{cause}, line{at} {}
  std::size_t line;  ///< Or 0.
};

[[nodiscard]] std::string message(const auto&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

[[noreturn]] void refuse_line(std::size_t line, const auto&... cause) {
  throw Refusal{line, message(cause...)};
}

[[noreturn]] void refuse(const auto&... cause) { refuse_line(0, cause...); }

/// Calls `work`, whose refusals become FileErrors.
auto naming_file(const std::filesystem::path& path, const auto& work) try {
  return work();
} catch (const Refusal& refusal) {
  throw FileError{path, refusal.what(), refusal.line};
} catch (const std::bad_alloc&) {
  throw FileError{path, "there is not enough memory for it"};
}

/// Tells the user of something in a file that was passed over.
inline void warn(const FileError& flaw) { std::clog << "bifold: warning: " << flaw.what() << '\n'; }

}  // namespace formats
