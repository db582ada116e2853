#include "digest.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <iomanip>
#include <map>
#include <string>

namespace conformance {
namespace {

std::map<std::string, std::uint64_t>& hashes() {
  static std::map<std::string, std::uint64_t> by_case;
  return by_case;
}

}  // namespace

std::uint64_t fnv1a(std::span<const std::byte> bytes, std::uint64_t hash) {
  for (const std::byte byte : bytes)
    hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  return hash;
}

void digest_bytes(std::span<const std::byte> bytes) {
  const std::string name = doctest::getContextOptions()->currentTest->m_name;
  std::uint64_t& hash = hashes().try_emplace(name, fnv1a({})).first->second;
  hash = fnv1a(bytes, hash);
}

void write_digest(std::ostream& out, bool with_slow) {
  for (const auto& [name, hash] : hashes()) {
    if (!with_slow && name.find("[slow]") != std::string::npos) continue;
    out << name << '\t' << std::hex << std::setw(16) << std::setfill('0') << hash << '\n';
  }
}

}  // namespace conformance
