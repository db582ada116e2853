#pragma once

#include <bifold/buffer.hpp>

#include <cstdint>

namespace bifold {

/// Row r is `indices[offsets[r]]` up to `indices[offsets[r + 1]]`.
struct CompressedRows {
  Buffer<std::uint64_t> offsets;
  Buffer<std::uint32_t> indices;
};

}  // namespace bifold
