#include <algorithm>

#include "hal/launch/builtin.hpp"
#include "hal/runtime/allocation.hpp"
#include "hal/runtime/checks.hpp"
#include "hal/runtime/queue_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t words_each = 4;

}  // namespace

ProgramSpec fill_recipe(const RecipeKey& key) {
  return {kernel_file("hal/launch/fill.kernel"),
          {.defines = {{"Word", word_name(key[0])}, {"WORDS_EACH", cat(words_each)}}},
          {"fill", "repeat"}};
}

void fill(Queue& queue, const Region& to, std::span<const std::byte> value) {
  const Checks check{"fill", queue};
  check.on_device({"the destination", to});
  if (to.count == 0) return;

  if (to.offset + to.bytes() <= backend::set_bytes_reach &&
      std::ranges::all_of(value, [&](std::byte byte) { return byte == value.front(); })) {
    Access::state(queue).submit({to}, [&](backend::Stream& stream) {
      backend::set_bytes(stream, address_of(to), value.front(), to.bytes());
    });
    return;
  }

  const std::size_t word = word_size(to);
  const std::size_t words = to.bytes() / word;
  const Builtin& program = builtin(queue, fill_recipe, {word});
  const Range range{divide_up(words, words_each)};
  if (word == value.size()) {
    run(queue, program[0], range, to, words, value);
  } else {
    // Adopted memory may be closed to the host.
    const Scratch first{queue, 1, value.size()};
    upload(queue, value, first.region());
    copy(queue, first.region(), slice(to, 0, 1));
    run(queue, program[1], range, to, words, value.size() / word);
  }
}

}  // namespace bifold::detail
