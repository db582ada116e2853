#include "digest.hpp"

#include <doctest/doctest.h>

#include <cstdint>
#include <iomanip>
#include <map>
#include <string>

namespace conformance {
namespace {

// 64-bit FNV-1a.
constexpr std::uint64_t offset_basis = 0xcbf29ce484222325;
constexpr std::uint64_t prime = 0x100000001b3;

std::map<std::string, std::uint64_t>& hashes() {
  static std::map<std::string, std::uint64_t> by_case;
  return by_case;
}

}  // namespace

void digest_bytes(std::span<const std::byte> bytes) {
  const std::string name = doctest::getContextOptions()->currentTest->m_name;
  std::uint64_t& stored = hashes().try_emplace(name, offset_basis).first->second;
  std::uint64_t hash = stored;
  for (const std::byte byte : bytes) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * prime;
  stored = hash;
}

void write_digest(std::ostream& out) {
  for (const auto& [name, hash] : hashes()) {
    out << name << '\t' << std::hex << std::setw(16) << std::setfill('0') << hash << '\n';
  }
}

}  // namespace conformance
