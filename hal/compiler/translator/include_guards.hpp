#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hal/compiler/translator/lexer.hpp"

namespace bifold::detail {

/// The macro of an `#ifndef` that encloses the whole file and that the file defines first, if any.
std::string_view include_guard_of(std::span<const Token> file);

/// Finds the `#include`s that a guard is sure to make empty. Expanding those too would take time
/// exponential in the number of files.
///
/// No condition is evaluated. An `#include` is redundant if the same file was expanded earlier in a
/// branch that is still open, for the compiler cannot be here without having been there.
class IncludeGuards {
 public:
  /// Follows the conditions and macros. It takes the words of each directive but `#include`.
  void note_directive(std::span<const Token> words);
  void note_definition(std::string_view macro);

  /// The files' own guards do not count.
  [[nodiscard]] bool is_under_a_condition() const;

  [[nodiscard]] bool is_redundant(std::string_view file) const;

  /// Call these around the expansion of a file. `guard` is empty if it has none.
  void enter(std::string_view file, std::string_view guard);
  void leave();

 private:
  struct Branch {
    std::string unless_defined;      ///< Its macro, if it starts with `#ifndef`.
    bool passes_on = false;          ///< It is skipped only if its files have been read already.
    std::vector<std::string> files;  ///< Those that are sure to have been read within it.
  };

  Branch& innermost_real_branch();
  void forget(Branch& branch);

  std::vector<Branch> open_{1};
  std::vector<std::size_t> external_guards_;  // for each open file, its index in `open_`, or 0
  std::string entering_;                      // the guard whose `#ifndef` comes next
  std::set<std::string, std::less<>> read_;
  std::map<std::string, std::string, std::less<>> guarded_files_;  // by macro
  std::set<std::string, std::less<>> other_macros_;
};

}  // namespace bifold::detail
