#pragma once

// A call of `top_k` takes one of two routes, by its sizes and its device alone: by_samples.hpp or
// by_sorts.hpp.
//
// Either may first cut the keys into blocks, and find each block's best key in one read. The k best
// keys lie in the k best blocks, for a key of any other block has k better ones. This holds among
// ties too, since blocks are ordered by index as their keys are.

#include <cstddef>
#include <cstdint>
#include <span>

#include "algorithms/sort/radix.hpp"

namespace bifold::detail {

struct TopKCall {
  Type key;
  Region keys;
  LengthArgument length;
  Region indices;
  LengthArgument k;
  bool descending = true;
  std::uint64_t flipped_bits = flip_for(key, descending);

  /// The keys alone, as radix.kernel sees them.
  [[nodiscard]] RadixTypes types() const noexcept {
    return {.key_bytes = key.size, .float_keys = key.kind == Kind::floating};
  }

  /// The argument for a kernel's `flip`.
  [[nodiscard]] std::span<const std::byte> flip() const noexcept {
    return bytes_of(flipped_bits).first(key.size);
  }

  [[nodiscard]] std::uint32_t index_bytes() const noexcept {
    return static_cast<std::uint32_t>(indices.element_size);
  }
};

}  // namespace bifold::detail
