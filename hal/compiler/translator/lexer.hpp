#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace bifold::detail {

/// A piece of kernel text. A preprocessor directive is one token, up to its final line break.
struct Token {
  enum class Kind { identifier, number, directive, other };

  Kind kind = Kind::other;
  std::string_view text;  ///< Points into the text that was split.
  std::size_t line = 1;   ///< Where it starts.
};

/// Splits C-like text, dropping spaces and comments. Any bytes are accepted.
std::vector<Token> tokenize(std::string_view text);

/// The tokens of a directive after its `#`; none for any other token.
std::vector<Token> words_of(const Token& directive);

/// How many letters, digits and underscores `text` starts with.
std::size_t word_length(std::string_view text) noexcept;

std::string_view without_byte_order_mark(std::string_view text) noexcept;

bool is_identifier(std::string_view text) noexcept;

/// The line breaks in `text`, where LF, CR LF and a lone CR each count as one.
std::size_t count_lines(std::string_view text) noexcept;

}  // namespace bifold::detail
