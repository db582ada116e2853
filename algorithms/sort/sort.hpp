#pragma once

// Bifold's own sorts: radix sorts that move the data to a copy and back.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/sort/dispatch.hpp"
#include "hal/launch/builtin.hpp"
#include "hal/runtime/allocation.hpp"

namespace bifold::detail {

/// The first four numbers of a sort program's key.
RecipeKey radix_key(const SortCall& call);

/// A recipe with what radix.kernel needs, from such a key.
ProgramSpec radix_recipe(const Source& source, const RecipeKey& key, unsigned digit_bits,
                         std::vector<std::string> kernels);

ProgramSpec count_sorted_recipe(const RecipeKey& key);

/// The passes of one sort, and the two sets of arrays between which they alternate.
class RadixPasses {
 public:
  struct Arrays {
    Region keys;
    Region values;
  };

  /// Allocates the copy.
  RadixPasses(Queue& queue, const SortCall& call, unsigned digit_bits);

  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  [[nodiscard]] std::uint32_t shift(std::uint32_t pass) const noexcept;
  [[nodiscard]] std::uint32_t mask(std::uint32_t pass) const noexcept;

  /// A key whose set bits are inverted before digits are taken, for the sign and the direction.
  [[nodiscard]] std::span<const std::byte> flip() const noexcept {
    return bytes_of(flip_).first(call_->key.size);
  }

  /// A key in which the bits of the range are set.
  [[nodiscard]] std::span<const std::byte> sorted_bits() const noexcept {
    return bytes_of(sorted_bits_).first(call_->key.size);
  }

  [[nodiscard]] Arrays from(std::uint32_t pass) const noexcept;
  [[nodiscard]] Arrays to(std::uint32_t pass) const noexcept { return from(pass + 1); }

  /// After the last pass: brings the result back if it ended in the copy, which a plan may decide.
  void finish(Queue& queue, const Region& plan = {}) const;

 private:
  const SortCall* call_;
  unsigned digit_bits_;
  std::uint32_t count_;
  std::uint64_t flip_;
  std::uint64_t sorted_bits_;
  Scratch keys_;
  Scratch values_;
};

// For any device: in each pass, every group counts the digits of its chunk, then scatters it.

ProgramSpec portable_sort_recipe(const RecipeKey& key);
void sort_portably(Queue& queue, const SortCall& call);

void sort_on_cpu(Queue& queue, const SortCall& call);

// For NVIDIA GPUs: one count for all passes, and then one launch for each. A large sort skips the
// digits that do not vary, and may leave its lower ones to a finish in local memory.

struct SweepShape {
  std::size_t threads;   ///< In a group: a multiple of 32 from 256 on.
  std::size_t items;     ///< Keys for each thread.
  std::size_t resident;  ///< Groups that a multiprocessor should hold.
};

enum class Values : std::uint8_t { given, unwritten_indices };

SweepShape sweep_shape(const SortCall& call);
RecipeKey sweep_key(const SortCall& call, const SweepShape& shape, Values values = Values::given);
ProgramSpec sweep_recipe(const RecipeKey& key);

RecipeKey finish_key(const SortCall& call);
ProgramSpec finish_recipe(const RecipeKey& key);

void sort_in_sweeps(Queue& queue, const SortCall& call, Values values);

// For NVIDIA GPUs: one group makes all the passes, and one warp sorts a short segment.

RecipeKey group_sort_key(const SortCall& call);
RecipeKey group_sort_key(const SortCall& call, const SweepShape& shape);
ProgramSpec group_sort_recipe(const RecipeKey& key);

/// Sorts long stretches, each a start and a length. `counters` has their number, and a zero.
void sort_long_stretches(Queue& queue, const SortCall& call, const RadixPasses& passes,
                         const Region& list, const Region& counters);

bool suits_one_group(const SortCall& call);
void sort_in_one_group(Queue& queue, const SortCall& call);

}  // namespace bifold::detail
