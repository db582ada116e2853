#include "algorithms/distributed/fold_tree.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>

#include "algorithms/segmented/dispatch.hpp"
#include "hal/fusion/expression_text.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// A message is a stretch's start and end, and then the totals of its blocks.
using Ends = std::array<std::uint64_t, 2>;
constexpr std::size_t most_blocks = std::size_t{2} * 64;

/// The same formula, but its `index` counts from `start`.
Formula indexed_from(std::uint64_t start, Formula formula) {
  ExpressionText text{formula.text.expression};
  std::vector<std::string> names = text.names();
  if (std::ranges::count(names, "index") == 0) return formula;
  for (const Term& term : formula.terms) names.push_back(term.name);
  std::string first = "first_index";
  while (std::ranges::count(names, first) != 0) first += '0';

  text.rename("index", cat("(", first, " + index)"));
  formula.text.expression = text.plain();
  formula.terms.push_back(
      {first, Role::value, element_of<std::uint64_t>, {}, copy_of_bytes(start)});
  return formula;
}

}  // namespace

FoldTree::FoldTree(const Checks& check, Queue& queue, Collective& collective, const Fold& fold,
                   const Formula& input, std::size_t count)
    : check_{&check}, queue_{&queue}, collective_{&collective}, fold_{&fold}, sums_{fold} {
  std::uint64_t start = count;
  collective.network().sum_lower_ranks({&start, 1});
  own_ = cut_into_blocks(start, start + count);
  total_own_blocks(input);
  climb();
}

void FoldTree::total_own_blocks(const Formula& input) {
  std::vector<std::uint64_t> offsets{0};
  for (const FoldBlock& block : own_.blocks) offsets.push_back(offsets.back() + block.size);
  const std::size_t count = own_.blocks.size();
  Bytes values(count * fold_->type.size);
  attempt_as(*check_, *collective_, [&] {
    const Scratch on_device{*queue_, offsets.size(), sizeof(std::uint64_t)};
    const Scratch totals{*queue_, count, fold_->type.size};
    upload(*queue_, std::as_bytes(std::span{offsets}), on_device.region());
    dispatch_segmented_scan(*queue_,
                            {bare_fold(*fold_),
                             indexed_from(own_.start, input),
                             {offsets.back()},
                             true,
                             {},
                             totals.region()},
                            {on_device.region(), {count}});
    download(*queue_, totals.region(), values);
  });
  sums_.take_totals(own_, values);
}

void FoldTree::climb() {
  const std::size_t rank = collective_->rank();
  subtree_ = own_;
  for (std::size_t step = 1; (rank & step) == 0 && rank + step < collective_->size(); step *= 2) {
    children_.emplace_back(rank + step, subtree_);
    subtree_ = sums_.joined(subtree_, receive(rank + step));
  }
  if (rank != 0) send(subtree_, rank - lowest_bit(rank));
}

Stretch FoldTree::descend() {
  const std::size_t rank = collective_->rank();
  Stretch before = rank == 0 ? Stretch{} : receive(rank - lowest_bit(rank));
  for (auto& [child, stretch] : children_) stretch = sums_.joined(before, stretch);
  for (const auto& [child, stretch] : std::views::reverse(children_)) send(stretch, child);
  return before;
}

Bytes FoldTree::total() {
  Bytes bytes = fold_->empty;
  if (collective_->rank() == 0 && subtree_.end != 0) {
    const std::optional<SumName> name = sums_.prefix(subtree_);
    work_out();
    bytes = value_of(name).value_or(bytes);
  }
  collective_->network().broadcast(bytes, 0);
  return bytes;
}

// Within an aligned block, prefixes are those of a scan that starts from the prefix before it. So
// they are from the first block that is no second half up to the end, as the rest are smaller.
std::vector<FoldTree::Piece> FoldTree::pieces() {
  std::vector<Piece> made;
  std::vector<std::array<std::optional<SumName>, 2>> names;
  Stretch so_far = descend();
  for (const FoldBlock& block : own_.blocks) {
    made.push_back(
        {block.start - own_.start, block.is_second() ? block.size : own_.end - block.start});
    auto& [initial, last] = names.emplace_back();
    if (block.start != 0) initial = sums_.prefix(so_far);
    if (!block.is_second()) break;
    sums_.extend(so_far, block);
    last = sums_.prefix(so_far);
  }
  work_out();
  for (std::size_t i = 0; i < made.size(); ++i) {
    made[i].initial = value_of(names[i][0]);
    made[i].last = value_of(names[i][1]);
  }
  return made;
}

void FoldTree::work_out() {
  attempt_as(*check_, *collective_, [&] { sums_.work_out(*queue_); });
}

std::optional<Bytes> FoldTree::value_of(std::optional<SumName> name) const {
  if (!name) return std::nullopt;
  const std::span<const std::byte> value = sums_.value(*name);
  return Bytes{value.begin(), value.end()};
}

void FoldTree::send(const Stretch& stretch, std::size_t to) {
  work_out();
  Bytes message = copy_of_bytes(Ends{stretch.start, stretch.end});
  for (const FoldBlock& block : stretch.blocks) {
    const std::span<const std::byte> value = sums_.value(block.total);
    message.insert(message.end(), value.begin(), value.end());
  }
  collective_->network().pass(message, to, {}, 0);
}

Stretch FoldTree::receive(std::size_t from) {
  Bytes message(sizeof(Ends) + (most_blocks * fold_->type.size));
  collective_->network().pass({}, 0, message, from);
  Ends ends{};
  std::memcpy(ends.data(), message.data(), sizeof ends);
  Stretch stretch = cut_into_blocks(ends[0], ends[1]);
  sums_.take_totals(stretch, std::span{message}.subspan(sizeof ends));
  return stretch;
}

}  // namespace bifold::detail
