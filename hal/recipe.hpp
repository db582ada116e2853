#pragma once

#include <bifold/program.hpp>
#include <bifold/source.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace bifold::detail {

/// One variant of one of the library's own programs.
struct Recipe {
  Source source;
  ProgramOptions options;
  std::vector<std::string> kernels;
  unsigned max_registers = 0;

  void define(std::initializer_list<Define> defines) {
    options.defines.insert(options.defines.end(), defines);
  }
  void include(std::initializer_list<Source> includes) {
    options.includes.insert(options.includes.end(), includes);
  }
};

/// The numbers that tell one variant of a program from another.
using RecipeKey = std::array<std::size_t, 9>;
using RecipeMaker = Recipe (*)(const RecipeKey&);

}  // namespace bifold::detail
