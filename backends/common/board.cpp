#include "backends/common/board.hpp"

#include <algorithm>
#include <cstdint>

#include "common_kernels.hpp"
#include "hal/bits.hpp"
#include "hal/builtin.hpp"
#include "hal/queue_state.hpp"
#include "hal/text.hpp"

namespace bifold::backend {
namespace {

constexpr std::size_t tree_fan_out = 32;
constexpr std::size_t smallest_board_words = 8192;

// Far fewer than the 2^32 epochs after which a stale word could pass for a fresh one.
constexpr std::size_t launches_between_clears = 1U << 16U;

}  // namespace

// Each word carries its launch's epoch, so they need clearing only when they are new and before the
// epoch wraps; but nothing else may ever be written there.
detail::Region board_for(Queue& queue, std::size_t tiles, std::size_t element_size) {
  const std::size_t nodes = tiles + (tiles / (tree_fan_out - 1));
  const std::size_t words = 1 + (nodes * detail::divide_up(element_size, sizeof(std::uint32_t)));
  detail::Workspace& workspace = detail::Access::state(queue).workspace();
  if (!workspace.memory || workspace.memory->region().count < words) {
    workspace.memory =
        detail::Scratch{queue, std::max(words, smallest_board_words), sizeof(std::uint64_t)};
    workspace.uses = 0;
  }
  const detail::Region board = workspace.memory->region();
  if (workspace.uses % launches_between_clears == 0) {
    detail::fill(queue, board, detail::bytes_of(std::uint64_t{0}));
  }
  ++workspace.uses;
  return board;
}

detail::Region standing_zeros(Queue& queue) {
  std::optional<detail::Scratch>& zeros = detail::Access::state(queue).workspace().zeros;
  if (!zeros) {
    const detail::Scratch made{queue, standing_zero_words, sizeof(std::uint64_t)};
    detail::fill(queue, made.region(), detail::bytes_of(std::uint64_t{0}));
    zeros = made;
  }
  return zeros->region();
}

detail::Recipe tiled_recipe(const Source& source, std::string kernel, std::size_t threads,
                            std::size_t resident) {
  detail::Recipe recipe{source, {}, {std::move(kernel)}, detail::registers_for(threads * resident)};
  recipe.define({{"THREADS", detail::cat(threads)}, {"RESIDENT", detail::cat(resident)}});
  recipe.include({kernels::fold, kernels::ptx, kernels::warp_fold, kernels::tile_tree});
  return recipe;
}

}  // namespace bifold::backend
