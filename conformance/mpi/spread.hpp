#pragma once

// Every rank makes the whole of a test's data, and takes its part.

#include <bifold/mpi.hpp>

#include "harness/reference.hpp"

namespace conformance {

const bf::mpi::Communicator& world();

inline std::size_t rank() { return static_cast<std::size_t>(world().rank()); }
inline std::size_t ranks() { return static_cast<std::size_t>(world().size()); }
inline bool is_last_rank() { return rank() + 1 == ranks(); }

/// How an error of that rank starts.
inline std::string from_rank(std::size_t failed) {
  return ranks() == 1 ? "" : "rank " + std::to_string(failed) + ": ";
}

/// Where each rank's part starts, and where the last one ends.
using Split = std::vector<std::size_t>;

Split even_split(std::size_t count);

/// Even, lopsided and random ones, with empty ranks too. There are as many for any number of ranks.
std::vector<Split> splits(std::size_t count);

template <class T>
std::vector<T> own_part(const std::vector<T>& all, const Split& split) {
  return part_of(all, split[rank()], split[rank() + 1]);
}

std::vector<std::byte> bytes_of_all_ranks(std::span<const std::byte> own);

/// The ranks' parts, joined.
template <class T>
std::vector<T> whole(const std::vector<T>& own) {
  const std::vector<std::byte> bytes = bytes_of_all_ranks(std::as_bytes(std::span{own}));
  std::vector<T> all(bytes.size() / sizeof(T));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span{all}).begin());
  return all;
}

}  // namespace conformance
