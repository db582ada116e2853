#include "screen.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace formats {

void append_coordinate(std::string& text, float value) {
  // Assimp rounds the whole part, 15 decimals and the power of ten each on its own. Written so,
  // the first two are floats already, and there is no third.
  const float size = std::abs(value);
  const bool fixed = size == 0 || (size >= 1e-7F && size <= 1e19F);
  std::array<char, 40> digits{};
  char* const end = digits.data() + digits.size();
  const std::to_chars_result written =
      fixed ? std::to_chars(digits.data(), end, value, std::chars_format::fixed, 15)
            : std::to_chars(digits.data(), end, value, std::chars_format::scientific, 8);
  text.append(digits.data(), written.ptr) += ' ';
}

}  // namespace formats
