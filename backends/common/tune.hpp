#pragma once
#include <cstdlib>
inline std::size_t TUNE(const char* n, std::size_t d) {
  const char* v = std::getenv(n);
  return v ? std::strtoul(v, nullptr, 10) : d;
}
