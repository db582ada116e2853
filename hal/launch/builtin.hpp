#pragma once

// LEGACY: variants by number and kernels by position. Nothing new may use this file.

#include <map>
#include <mutex>

#include "hal/launch/run.hpp"

namespace bifold::detail {

using RecipeKey = std::array<std::size_t, 9>;
using RecipeMaker = ProgramSpec (*)(const RecipeKey&);
using Builtin = std::vector<KernelState>;

struct KeyedVariant {
  RecipeMaker maker = nullptr;
  RecipeKey key{};
  bool operator==(const KeyedVariant&) const = default;
  [[nodiscard]] ProgramSpec spec() const { return maker(key); }
};

inline const Builtin& listed(const InternalProgram& program, const KeyedVariant& variant) {
  static std::mutex mutex;
  static auto* lists = new std::map<const InternalProgram*, Builtin>;
  const std::scoped_lock lock{mutex};
  Builtin& list = (*lists)[&program];
  if (list.empty()) {
    for (const std::string& name : variant.spec().kernels) list.push_back(program.kernel(name));
  }
  return list;
}

inline const Builtin& builtin(const Queue& queue, RecipeMaker maker, const RecipeKey& key) {
  return listed(internal_program(queue, KeyedVariant{maker, key}), {maker, key});
}
inline const Builtin& builtin(const Queue& queue, RecipeMaker maker, const RecipeKey& key,
                              const Fusion& fusion) {
  return listed(internal_program(queue, KeyedVariant{maker, key}, fusion), {maker, key});
}

ProgramSpec fill_recipe(const RecipeKey& key);

}  // namespace bifold::detail
