#include <algorithm>
#include <bit>

#include "algorithms/sort/sort.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t copiers_per_unit = 2048;

static_assert(std::endian::native == std::endian::little, "a 32-bit flip is a prefix of its bytes");

std::uint64_t flip_for(const SortCall& call) {
  const std::uint64_t sign = std::uint64_t{1} << ((8 * call.key.size) - 1);
  const std::uint64_t ascending = call.key.kind == Kind::unsigned_integer ? 0 : sign;
  return call.descending ? ~ascending : ascending;
}

std::uint64_t bits_in_range(const SortCall& call) {
  if (call.begin_bit == call.end_bit) return 0;
  return ~std::uint64_t{0} >> (64 - call.end_bit + call.begin_bit) << call.begin_bit;
}

ProgramSpec copy_back_recipe(const RecipeKey& key) {
  ProgramSpec recipe =
      radix_recipe(kernel_file("algorithms/sort/copy_back.kernel"), key, 1, {"copy_back"});
  return recipe;
}

}  // namespace

RecipeKey radix_key(const SortCall& call) {
  const std::size_t word = call.values ? word_size(*call.values) : 1;
  const std::size_t words = call.values ? call.values->element_size / word : 0;
  return {call.key.size, call.key.kind == Kind::floating ? 1U : 0U, word, words};
}

ProgramSpec radix_recipe(const Source& source, const RecipeKey& key, unsigned digit_bits,
                         std::vector<std::string> kernels) {
  return {source,
          {.defines = {{"KEY_BYTES", cat(key[0])},
                       {"FLOAT_KEYS", cat(key[1])},
                       {"Word", word_name(key[2])},
                       {"WORD_BYTES", cat(key[2])},
                       {"VALUE_WORDS", cat(key[3])},
                       {"DIGIT_BITS", cat(digit_bits)}}},
          std::move(kernels)};
}

ProgramSpec count_sorted_recipe(const RecipeKey& key) {
  return radix_recipe(kernel_file("algorithms/sort/count_sorted.kernel"), key, 1, {"count_sorted"});
}

void count_sorted(Queue& queue, const SortCall& sorted, const Region& bounds) {
  SortCall keys_alone = sorted;
  keys_alone.values.reset();
  const std::uint64_t flip = flip_for(sorted);
  const std::uint64_t mask = bits_in_range(sorted);
  run(queue, builtin(queue, count_sorted_recipe, radix_key(keys_alone)).front(), bounds.count,
      sorted.keys, sorted.keys.count, bytes_of(flip).first(sorted.key.size),
      bytes_of(mask).first(sorted.key.size), sorted.begin_bit, bounds, bounds.count);
}

RadixPasses::RadixPasses(Queue& queue, const SortCall& call, unsigned digit_bits)
    : call_{&call},
      digit_bits_{digit_bits},
      count_{static_cast<std::uint32_t>(divide_up(call.end_bit - call.begin_bit, digit_bits))},
      flip_{flip_for(call)},
      sorted_bits_{bits_in_range(call)},
      keys_{queue, call.keys.count, call.keys.element_size},
      values_{queue, call.values ? call.values->count : 0,
              call.values ? call.values->element_size : 1} {}

std::uint32_t RadixPasses::shift(std::uint32_t pass) const noexcept {
  return call_->begin_bit + (pass * digit_bits_);
}

std::uint32_t RadixPasses::mask(std::uint32_t pass) const noexcept {
  return (1U << std::min(digit_bits_, call_->end_bit - shift(pass))) - 1;
}

RadixPasses::Arrays RadixPasses::from(std::uint32_t pass) const noexcept {
  if (pass % 2 == 1) return {keys_.region(), values_.region()};
  return {call_->keys, call_->values.value_or(Region{})};
}

void RadixPasses::finish(Queue& queue, const Region& plan) const {
  if (count_ % 2 == 0 && plan.count == 0) return;
  if (call_->length.is_counted() || plan.count != 0) {
    const DeviceInfo& device = queue.device().info();
    const std::size_t n = call_->keys.count;
    return run(
        queue, builtin(queue, copy_back_recipe, radix_key(*call_)).front(),
        device.kind == DeviceKind::cpu ? n : std::min(n, copiers_per_unit * device.compute_units),
        from(1).keys, from(0).keys, from(1).values, from(0).values, plan, call_->length);
  }
  copy(queue, from(1).keys, from(0).keys);
  copy(queue, from(1).values, from(0).values);
}

}  // namespace bifold::detail
