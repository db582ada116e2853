#pragma once

// Finds what a text declares outside any function, without expanding its macros.

#include <span>
#include <vector>

#include "hal/compiler/translator/lexer.hpp"

namespace bifold::detail {

/// Each list points into the tokens that were read, in their order.
struct FileScope {
  /// The names of `DEVICE` functions, typedefs, tags, enumerators and constants.
  std::vector<const Token*> names;

  /// The `const` of each definition of constants that names no address space.
  std::vector<const Token*> constants;

  /// The directives that stand within braces.
  std::vector<const Token*> inner_directives;
};

/// `may_be_within_a_function` is for a macro's text, or a file that is included there. What looks
/// like a constant may then be a local variable, and is left out.
FileScope read_file_scope(std::span<const Token> tokens, bool may_be_within_a_function);

}  // namespace bifold::detail
