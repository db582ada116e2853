#pragma once

#include <bifold/detail/fold.hpp>

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "algorithms/distributed/collective.hpp"
#include "algorithms/distributed/partial_sums.hpp"
#include "hal/runtime/checks.hpp"

namespace bifold::detail {

/// One rank's part in a fold over all of them. The ranks form a binomial tree, up which their
/// stretches are joined, and down which each learns the stretch before its own.
class FoldTree {
 public:
  /// Totals this rank's blocks, and climbs the tree. All ranks have agreed on the call.
  FoldTree(const Checks& check, Queue& queue, Collective& collective, const Fold& fold,
           const Formula& input, std::size_t count);

  /// Of all elements, on every rank.
  [[nodiscard]] Bytes total();

  /// A part of this rank's elements that one local scan gives the right bits.
  struct Piece {
    std::size_t first = 0;
    std::size_t count = 0;
    std::optional<Bytes> initial = {};  ///< Nothing at the start of the whole array.

    /// The inclusive prefix at its last element, if that closes a block which began earlier.
    std::optional<Bytes> last = {};
  };

  /// Descends the tree.
  [[nodiscard]] std::vector<Piece> pieces();

 private:
  void total_own_blocks(const Formula& input);
  void climb();
  Stretch descend();
  void work_out();
  void send(const Stretch& stretch, std::size_t to);
  Stretch receive(std::size_t from);
  std::optional<Bytes> value_of(std::optional<SumName> name) const;

  const Checks* check_;
  Queue* queue_;
  Collective* collective_;
  const Fold* fold_;
  PartialSums sums_;
  Stretch own_;
  Stretch subtree_;

  /// Each with the stretch from this rank's first element up to the child's.
  std::vector<std::pair<std::size_t, Stretch>> children_;
};

}  // namespace bifold::detail
