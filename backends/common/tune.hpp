#pragma once
#include <cstdlib>
#include <cstring>
#include <string>
inline thread_local std::string tune_variant;
inline std::size_t TUNE(const char* n, std::size_t d) {
  if (tune_variant.empty()) return d;
  const auto at = tune_variant.find(std::string{","} + n + "=");
  return at == std::string::npos ? d : std::strtoul(tune_variant.c_str() + at + std::strlen(n) + 2, nullptr, 10);
}
