#include "hal/scan/nvidia/tile_state.hpp"

#include <algorithm>
#include <cstdint>

#include "hal/launch/builtin.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t tree_fan_out = 32;
constexpr std::size_t smallest_board_words = 8192;

// Far fewer than the 2^32 epochs after which a stale word could pass for a fresh one.
constexpr std::size_t launches_between_clears = 1U << 16U;

}  // namespace

// Each word carries its launch's epoch, so they need clearing only when they are new and before the
// epoch wraps; but nothing else may ever be written there.
Region tile_state_for(Queue& queue, std::size_t tiles, std::size_t element_size) {
  const std::size_t nodes = tiles + (tiles / (tree_fan_out - 1));
  const std::size_t words = 1 + (nodes * divide_up(element_size, sizeof(std::uint32_t)));
  Workspace& workspace = Access::state(queue).workspace();
  if (!workspace.memory || workspace.memory->region().count < words) {
    workspace.memory = Scratch{queue, std::max(words, smallest_board_words), sizeof(std::uint64_t)};
    workspace.uses = 0;
  }
  const Region board = workspace.memory->region();
  if (workspace.uses % launches_between_clears == 0) {
    fill(queue, board, bytes_of(std::uint64_t{0}));
  }
  ++workspace.uses;
  return board;
}

Region zeroed_scratch(Queue& queue) {
  std::optional<Scratch>& zeros = Access::state(queue).workspace().zeros;
  if (!zeros) {
    const Scratch made{queue, zeroed_scratch_words, sizeof(std::uint64_t)};
    fill(queue, made.region(), bytes_of(std::uint64_t{0}));
    zeros = made;
  }
  return zeros->region();
}

ProgramSpec tiled_recipe(const Source& source, std::string kernel, std::size_t threads,
                         std::size_t resident) {
  ProgramSpec recipe{source, {}, {std::move(kernel)}, registers_for(threads * resident)};
  recipe.define({{"THREADS", cat(threads)}, {"RESIDENT", cat(resident)}});
  return recipe;
}

}  // namespace bifold::detail
