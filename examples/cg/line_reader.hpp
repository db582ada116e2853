#pragma once

#include <cstdint>
#include <fstream>
#include <istream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

/// Reads a text file by lines and words, and knows where it is for the sake of errors.
class LineReader {
 public:
  /// The path "-" is standard input.
  explicit LineReader(std::string path);

  /// False at the end of the file.
  bool next_line();

  /// What is left of the line, from its next word on.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// Takes the line's next word. `what` names it in the error if there is none.
  std::string_view word(std::string_view what);

  /// Fails unless the line is used up, but for a comment.
  void expect_end() const;

  /// Throws std::runtime_error with "path:line: cause".
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    std::ostringstream message;
    message << path_ << ':' << (line_ == 0 ? 1 : line_) << ": ";
    (message << ... << cause);
    throw std::runtime_error{message.str()};
  }

 private:
  void skip_spaces();

  std::string path_;
  std::filebuf file_;
  std::stringbuf decoded_;  ///< All of a file in UTF-16.
  std::istream input_;
  std::uint64_t line_ = 0;
  std::string buffer_;
  std::string_view rest_;
};

/// The start of `text` in quotes, safe to print whatever its bytes are.
std::string excerpt(std::string_view text);
