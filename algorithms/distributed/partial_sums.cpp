#include "algorithms/distributed/partial_sums.hpp"

#include <algorithm>
#include <bit>

#include "hal/launch/run.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/bits.hpp"

namespace bifold::detail {

Stretch cut_into_blocks(std::uint64_t start, std::uint64_t end) {
  Stretch stretch{start, end};
  for (std::uint64_t at = start; at < end; at += stretch.blocks.back().size)
    stretch.blocks.push_back({at, lowest_bit(at | std::bit_floor(end - at))});
  return stretch;
}

Fold bare_fold(Fold fold) {
  fold.seeded = !fold.identity.empty();
  if (fold.seeded) fold.seed = fold.identity;
  fold.storing = Fold{}.storing;
  return fold;
}

PartialSums::PartialSums(const Fold& fold) : fold_{bare_fold(fold)} {
  if (fold.seeded) seed_ = add(fold.seed);
}

SumName PartialSums::add(std::span<const std::byte> value) {
  values_.insert(values_.end(), value.begin(), value.end());
  return static_cast<SumName>((values_.size() / fold_.type.size) - 1);
}

SumName PartialSums::combined(SumName first, SumName second) {
  const auto [entry, is_new] = known_.try_emplace({first, second});
  if (is_new) {
    entry->second = add(Bytes(fold_.type.size));
    pending_.push_back({first, second, entry->second, 0});
  }
  return entry->second;
}

void PartialSums::take_totals(Stretch& stretch, std::span<const std::byte> values) {
  for (FoldBlock& block : stretch.blocks) {
    block.total = add(values.first(fold_.type.size));
    values = values.subspan(fold_.type.size);
  }
}

void PartialSums::extend(Stretch& stretch, FoldBlock next) {
  std::vector<FoldBlock>& blocks = stretch.blocks;
  stretch.end += next.size;
  for (; next.is_second() && !blocks.empty() && blocks.back().size == next.size; blocks.pop_back())
    next = {blocks.back().start, 2 * next.size, combined(blocks.back().total, next.total)};
  blocks.push_back(next);
}

Stretch PartialSums::joined(Stretch first, const Stretch& second) {
  for (const FoldBlock& block : second.blocks) extend(first, block);
  return first;
}

std::optional<SumName> PartialSums::prefix(const Stretch& stretch) {
  std::optional<SumName> sum = seed_;
  for (const FoldBlock& block : stretch.blocks)
    sum = sum ? combined(*sum, block.total) : block.total;
  return sum;
}

void PartialSums::work_out(Queue& queue) {
  if (pending_.empty()) return;
  const Scratch values{queue, values_.size() / fold_.type.size, fold_.type.size};
  const Scratch steps{queue, pending_.size(), sizeof(u32x4)};
  upload(queue, values_, values.region());
  upload(queue, std::as_bytes(std::span{pending_}), steps.region());
  const InternalProgram& program = internal_program(queue, PartialSumsVariant{}, {&fold_});
  run(queue, program.kernel("combine_in_turn"), whole_groups(1, 1), values.region(), steps.region(),
      pending_.size());
  download(queue, values.region(), values_);
  pending_.clear();
}

std::span<const std::byte> PartialSums::value(SumName name) const {
  return std::span{values_}.subspan(std::size_t{name} * fold_.type.size, fold_.type.size);
}

}  // namespace bifold::detail
