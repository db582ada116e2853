// This project uses only what is new since 0.1. A function marked [[maybe_unused]] is never called:
// it must still compile and link.
#pragma once

#include <bifold/bifold.hpp>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <source_location>
#include <stdexcept>
#include <string>
#include <vector>

namespace compat {

namespace bf = bifold;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

inline void expect(bool fact, std::source_location at = std::source_location::current()) {
  if (!fact) throw std::logic_error{at.file_name() + (':' + std::to_string(at.line()))};
}

template <bf::DeviceList List>
bool holds(bf::Queue& queue, List&& list, const std::vector<bf::ValueOf<List>>& wanted) {
  return bf::to_host(queue, list) == wanted;
}

template <class T>
bf::Buffer<T> buffer_of(bf::Queue& queue, std::initializer_list<T> values) {
  return bf::to_device(queue, values);
}

template <bf::DeviceRange R>
bf::ValueOf<R> first_of(bf::Queue& queue, R&& range) {
  return bf::to_host(queue, range).at(0);
}

/// The last bits of a float may change with the version.
inline bool about(double found, double wanted, double tolerance = 1e-5) {
  return std::abs(found - wanted) <= tolerance;
}

void use_primitives(bf::Queue& queue);
void use_kernels(bf::Queue& queue);
void use_linalg(bf::Queue& queue);
void use_spatial(bf::Queue& queue);
void use_similarity(bf::Queue& queue);
void use_fluid(bf::Queue& queue, const std::filesystem::path& stored);

}  // namespace compat
