#pragma once

// The library's own programs. Their element types are known only at run time, so they are launched
// untyped; each variant is compiled on first use and kept with its device.

#include <bifold/detail/argument.hpp>
#include <bifold/program.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "hal/compiled_program.hpp"

namespace bifold::detail {

struct Recipe {
  Source source;
  ProgramOptions options;
  std::vector<std::string> kernels;
  unsigned max_registers = 0;
};

/// The numbers that tell one variant of a program from another.
using RecipeKey = std::array<std::size_t, 8>;
using RecipeMaker = Recipe (*)(const RecipeKey&);

/// The kernels of a recipe, in its order.
using Builtin = std::vector<KernelState>;

class BuiltinCache {
 public:
  const Builtin& get(DeviceState& device, RecipeMaker maker, const RecipeKey& key);

 private:
  struct Slot {
    std::mutex building;
    Builtin kernels;
  };

  std::mutex mutex_;
  std::map<RecipeMaker, std::map<RecipeKey, Slot>> slots_;
};

const Builtin& builtin(const Queue& queue, RecipeMaker maker, const RecipeKey& key);

/// Launches with regions, byte spans and numbers. Nothing checks them against the kernel.
template <class... Args>
void run(Queue& queue, const KernelState& kernel, const Range& range, const Args&... args) {
  const auto erase = []<class T>(const T& value) -> Argument {
    if constexpr (std::is_arithmetic_v<T>) {
      return bytes_of(value);
    } else {
      return value;
    }
  };
  const std::array<Argument, sizeof...(Args)> arguments{erase(args)...};
  launch(queue, kernel, range, arguments);
}

/// `count` groups of `size` work-items, or of as many as the kernel allows.
Range groups_of_up_to(std::size_t size, const KernelState& kernel, std::size_t count) noexcept;

/// The registers that each may have if an NVIDIA multiprocessor is to hold that many threads.
unsigned registers_for(std::size_t threads) noexcept;

/// The widest word, up to 16 bytes, in which the elements of `region` can be moved.
std::size_t word_size(const Region& region) noexcept;

/// The dialect's type for a word of that size.
std::string word_name(std::size_t bytes);

/// The program behind `fill`. Key: the word size.
Recipe fill_recipe(const RecipeKey& key);

}  // namespace bifold::detail
