#pragma once

// Compiles the library's programs with NVRTC, which needs no GPU.

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "hal/compiler/program_spec.hpp"
#include "hal/fusion/fuse.hpp"

namespace bifold::detail {

inline constexpr std::size_t few_elements = 100;
inline constexpr std::size_t many_elements = std::size_t{1} << 31U;

/// The oldest GPU that is supported, a common one, and a newer one than the H100's 90.
inline constexpr std::initializer_list<unsigned> other_architectures{75, 86, 120};

using KernelNames = std::initializer_list<std::string_view>;

/// Checks that the program compiles, and has those kernels.
void check_compiles(const ProgramSpec& spec, KernelNames kernels, unsigned architecture = 90);
void check_compiles(const ProgramSpec& spec, const Fusion& fusion, KernelNames kernels,
                    unsigned architecture = 90);

/// A region with no memory behind it.
template <class T>
Region span_of(std::size_t count) {
  return {nullptr, 0, count, sizeof(T)};
}

/// A user's operator on a struct of that many bytes.
Fold record_fold(std::uint32_t size);

}  // namespace bifold::detail
