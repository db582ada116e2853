#include "algorithms/merge/program.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "hal/scan/tuning.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {

Formula with_compared_terms(const Formula& comparison, const Element& key) {
  // The kernels replace these values with the keys that they compare.
  const Bytes placeholder(key.type.size);
  Formula formula{
      comparison.text,
      {{"a", Role::value, key, {}, placeholder}, {"b", Role::value, key, {}, placeholder}}};
  formula.terms.insert(formula.terms.end(), comparison.terms.begin(), comparison.terms.end());
  return formula;
}

std::size_t MergeTile::size() const noexcept {
  // Each pair of runs starts a new slot, so all pairs but one may waste part of one.
  const std::size_t places = (slots - ((ways / 2) - 1)) * items;
  constexpr std::size_t alignment = 8;
  return places / alignment * alignment;
}

// The sizes are those of tile.kernel's `Tile`.
MergeTile MergeVariant::tile() const noexcept {
  constexpr std::size_t for_padding = 512;
  const std::size_t lists = sorts ? 2 : 1;
  const std::size_t for_seams = lists * 2 * sizeof(std::uint16_t);
  const std::size_t for_place = key_bytes + (lists * sizeof(std::uint16_t));
  for (std::size_t slots = tuning().slots;; slots /= 2) {
    const std::size_t for_slot = (portable_tuning::local_bytes - for_padding) / slots;
    const std::size_t items = std::min((for_slot - for_seams) / for_place, tuning().most_items);
    if (items >= merge_tuning::least_items) return {tuning().ways, slots, items};
  }
}

ProgramSpec MergeVariant::spec() const {
  const MergeTile shape = tile();
  const std::size_t word_bytes = std::min(piece_bytes, sizeof(std::uint32_t));
  ProgramSpec program{kernel_file("algorithms/merge/merge.kernel"),
                      {.defines = {{"SORTS", sorts ? "1" : "0"},
                                   {"WAYS", cat(shape.ways)},
                                   {"WAY_BITS", cat(std::countr_zero(shape.ways))},
                                   {"SLOTS", cat(shape.slots)},
                                   {"ITEMS", cat(shape.items)},
                                   {"TILE", cat(shape.size())},
                                   {"SPLITS", cat(tuning().splits)},
                                   {"Word", word_name(word_bytes)},
                                   {"KEY_WORDS", cat(key_bytes / word_bytes)},
                                   {"PIECE_BYTES", cat(piece_bytes)},
                                   {"PIECE_WORDS", cat(piece_bytes / word_bytes)},
                                   {"ValuePiece", word_name(value_piece_bytes)},
                                   {"VALUE_PIECES", cat(value_bytes / value_piece_bytes)}}}};
  group.define_in(program, tuning().resident);
  return program;
}

}  // namespace bifold::detail
