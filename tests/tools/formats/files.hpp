#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include "file_error.hpp"

/// Writes the bytes to a file of that name, in the working folder.
inline std::filesystem::path file_with(const std::string& name, std::string_view bytes) {
  std::filesystem::remove(name);  // truncating would flush it to the disk
  std::ofstream{name, std::ios::binary} << bytes;
  return name;
}

/// ASCII text as Windows saves "Unicode", or in the other byte order.
inline std::string in_utf16(std::string_view text, bool is_big_endian = false) {
  std::string bytes = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : text) bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

inline void check_refused(const auto& read, const std::string& start) {
  CHECK_THROWS_WITH_AS(static_cast<void>(read()), doctest::Contains{start.c_str()},
                       formats::FileError);
}

/// Collects the warnings while it lives.
class Warnings {
 public:
  Warnings() = default;
  ~Warnings() { std::clog.rdbuf(before_); }
  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
  std::streambuf* before_ = std::clog.rdbuf(text_.rdbuf());
};
