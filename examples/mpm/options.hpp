#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

inline constexpr std::string_view usage = R"(usage: mpm [OPTION]...
  --cells N           cells along each side of the box, from 16 to 2048 (192)
  --steps N           time steps (32 for each of those cells, which is about half a second)
  --speed V           of each snowball, in m/s (3)
  --hardening X       how quickly snow stiffens as it is packed (10)
  --shuffle SEED      put the particles in a random order at the start
  --sort N            sort the particles by cell after every N steps
  --picture FILE.ppm  draw four frames side by side
  --save FILE.csv     write the final particles, in the order in which they are stored
)";

struct Options {
  std::uint32_t cells = 192;
  std::optional<std::uint32_t> steps;
  float speed = 3;
  float hardening = 10;
  std::optional<std::uint64_t> shuffle;
  std::optional<std::uint32_t> sort;
  std::optional<std::string> picture;
  std::optional<std::string> save;
  bool help = false;
};

/// Takes the arguments after the program's name. Throws std::invalid_argument.
Options parse_options(std::span<char* const> arguments);
