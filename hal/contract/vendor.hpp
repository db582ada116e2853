#pragma once

// The integer primitives of CUB or Boost.Compute, which `BIFOLD_PRIMITIVES=vendor` chooses. Each
// returns false, having done nothing, where it would not keep Bifold's promises.

#include <bifold/number.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>

#include "hal/contract/driver.hpp"

namespace bifold::backend::vendor {

/// Gives memory that lasts for the work which the call enqueues.
using AllocateScratch = std::function<Address(std::size_t bytes)>;

/// An operator on integers of `width` bytes, which is 4 or 8.
struct Fold {
  std::size_t width = 0;
  bool is_signed = false;
  Op op = Op::sum;
  std::uint64_t seed = 0;  ///< The initial value, or else the identity.
  bool seed_is_identity = false;
};

bool scan(Stream& stream, const AllocateScratch& allocate, const Fold& fold, bool inclusive,
          Address input, Address output, std::size_t count);
bool reduce(Stream& stream, const AllocateScratch& allocate, const Fold& fold, Address input,
            Address result, std::size_t count);

/// Ascending, by integer keys of `width` bytes. The values are 32-bit words, or null.
struct Sort {
  std::size_t width = 0;
  bool is_signed = false;
  unsigned begin_bit = 0;
  unsigned end_bit = 0;
  std::size_t count = 0;
  Address keys;
  Address values;
};

bool sort(Stream& stream, const AllocateScratch& allocate, const Sort& sort);

}  // namespace bifold::backend::vendor
