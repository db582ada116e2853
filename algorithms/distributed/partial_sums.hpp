#pragma once

// The combining order, for stretches of an array. A stretch is cut into the largest blocks that are
// aligned powers of two, and those totals are all that a prefix can need of it.

#include <bifold/detail/fold.hpp>
#include <bifold/queue.hpp>
#include <bifold/vector_types.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "hal/compiler/program_spec.hpp"

namespace bifold::detail {

/// Names a value of a PartialSums.
using SumName = std::uint32_t;

struct FoldBlock {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  SumName total = 0;

  /// Whether it is the second half of a larger block.
  [[nodiscard]] bool is_second() const noexcept { return (start & size) != 0; }
};

struct Stretch {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::vector<FoldBlock> blocks = {};
};

/// The stretch with its blocks, but not their totals.
Stretch cut_into_blocks(std::uint64_t start, std::uint64_t end);

/// The same operator with no initial value, which stores its total as it is.
Fold bare_fold(Fold fold);

/// Values, and combinations of them. The operator exists only on the device, so combinations are
/// noted first, and worked out there in one launch.
class PartialSums {
 public:
  explicit PartialSums(const Fold& fold);

  /// Takes a value for each of its blocks.
  void take_totals(Stretch& stretch, std::span<const std::byte> values);

  /// `next` starts where the stretch ends.
  void extend(Stretch& stretch, FoldBlock next);
  [[nodiscard]] Stretch joined(Stretch first, const Stretch& second);

  /// Of a stretch that starts at 0, with the initial value. Nothing if there is neither.
  [[nodiscard]] std::optional<SumName> prefix(const Stretch& stretch);

  /// Waits, if any combination is new.
  void work_out(Queue& queue);

  /// Zeros, until it has been worked out.
  [[nodiscard]] std::span<const std::byte> value(SumName name) const;

 private:
  SumName add(std::span<const std::byte> value);
  SumName combined(SumName first, SumName second);

  Fold fold_;
  Bytes values_;
  std::optional<SumName> seed_;
  std::map<std::pair<SumName, SumName>, SumName> known_;
  std::vector<u32x4> pending_;
};

struct PartialSumsVariant {
  bool operator==(const PartialSumsVariant&) const = default;
  [[nodiscard]] static ProgramSpec spec() {
    return {kernel_file("algorithms/distributed/partial_sums.kernel")};
  }
};

}  // namespace bifold::detail
