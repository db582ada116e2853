#include "hal/builtin.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <utility>

#include "hal/bits.hpp"
#include "hal/device_state.hpp"
#include "hal/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t widest_word = 16;

Builtin build(DeviceState& device, const Recipe& recipe,
              backend::Checking checking = backend::Checking::none) {
  const unsigned registers =
      device.description().nvidia_architecture != 0 ? recipe.max_registers : 0;
  const auto program = std::make_shared<CompiledProgram>(
      device, recipe.source, recipe.options,
      BuildOptions{.checking = checking, .max_registers = registers});
  Builtin kernels;
  for (const std::string& name : recipe.kernels) {
    std::optional<KernelState> kernel = program->kernel(name);
    if (!kernel) throw BuildError{cat(recipe.source.name, " lacks its kernel ", name)};
    kernels.push_back(std::move(*kernel));
  }
  return kernels;
}

// The log shows the user's text only as it was rewritten.
Builtin build(DeviceState& device, Recipe recipe, const Fusion& fusion) try {
  return build(device, fuse(std::move(recipe), fusion), backend::Checking::errors);
} catch (const BuildError& error) {
  std::string message = error.what();
  if (!message.ends_with('\n')) message += '\n';
  if (fusion.formula != nullptr)
    message += cat("expression: ", fusion.formula->text.expression, "\n");
  if (fusion.fold != nullptr && fusion.fold->custom) {
    message += cat("operator: ", fusion.fold->custom->expression, "\n");
  }
  throw BuildError{message};
}

}  // namespace

const Builtin& BuiltinCache::get(DeviceState& device, RecipeMaker maker, const RecipeKey& key,
                                 const Fusion* fusion) {
  std::pair variant{key, fusion != nullptr ? signature_of(*fusion) : std::string{}};
  std::unique_lock finding{mutex_};
  Slot& slot = slots_[maker][std::move(variant)];
  finding.unlock();

  const std::scoped_lock building{slot.building};
  if (slot.kernels.empty()) {
    slot.kernels =
        fusion != nullptr ? build(device, maker(key), *fusion) : build(device, maker(key));
  }
  return slot.kernels;
}

const Builtin& builtin(const Queue& queue, RecipeMaker maker, const RecipeKey& key) {
  DeviceState& device = Access::state(queue.device());
  return device.builtins().get(device, maker, key, nullptr);
}

const Builtin& builtin(const Queue& queue, RecipeMaker maker, const RecipeKey& key,
                       const Fusion& fusion) {
  DeviceState& device = Access::state(queue.device());
  return device.builtins().get(device, maker, key, &fusion);
}

void launch_with_terms(Queue& queue, const KernelState& kernel, const Range& range,
                       std::span<const Argument> arguments, const Fusion& fusion) {
  if (fusion.formula == nullptr) return launch(queue, kernel, range, arguments);
  std::vector<Argument> all;
  all.reserve(arguments.size() + fusion.formula->terms.size());
  all.assign(arguments.begin(), arguments.end());
  for (const Term& term : fusion.formula->terms) {
    all.push_back(term.role == Role::value ? as_argument(term.value) : term.list.elements);
  }
  launch(queue, kernel, range, all);
}

Range groups_of_up_to(std::size_t size, const KernelState& kernel, std::size_t count) noexcept {
  const std::size_t group =
      std::min({size, kernel.entry.max_group_size, kernel.device->info().max_group_extent[0]});
  return whole_groups(count, group);
}

unsigned registers_for(std::size_t threads) noexcept {
  constexpr std::size_t register_file = 65536;
  constexpr std::size_t unit = 8;
  constexpr std::size_t warp_in_each_quarter = 128;  // the file is split among four schedulers
  const std::size_t each = register_file / round_up(threads, warp_in_each_quarter);
  return static_cast<unsigned>(std::min<std::size_t>(each / unit * unit, 255));
}

std::size_t word_size(const Region& region) noexcept {
  return lowest_bit(region.element_size | region.offset | widest_word);
}

std::string word_name(std::size_t bytes) {
  return bytes == widest_word ? "u32x4" : cat("u", 8 * bytes);
}

}  // namespace bifold::detail
