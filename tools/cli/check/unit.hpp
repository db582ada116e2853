#pragma once

#include <bifold/detail/inspection.hpp>

#include <clang-c/Index.h>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "files.hpp"
#include "finding.hpp"
#include "syntax.hpp"

namespace check {

using bifold::detail::Compiler;
using bifold::detail::CompilerTarget;

/// One program's text for one target, as libclang has parsed it.
class Unit {
 public:
  /// `text` is from `text_for`, and `files` must outlive the unit. Throws if libclang fails.
  Unit(const ProgramFiles& files, const CompilerTarget& target, std::string text);

  [[nodiscard]] Compiler compiler() const noexcept { return target_.compiler; }

  /// The compiler's errors, as `error_rule`, and its warnings, by the names of their options.
  [[nodiscard]] std::vector<Finding> diagnostics() const;

  /// Whether the preprocessor has met an `#error` of the user's.
  [[nodiscard]] bool meets_error_directive() const;

  /// What the user's files declare and define outside functions, macros too.
  [[nodiscard]] const std::vector<std::unique_ptr<Node>>& declarations() const { return roots_; }

  /// Where the user has written the node, in a macro's definition if it comes from one. Nothing if
  /// it comes from the library's macros or from the translator.
  [[nodiscard]] std::optional<Place> place_of(const Node& node) const;

  /// Whether the user's line has the name that the node declares.
  [[nodiscard]] bool is_written(const Node& node) const;

  /// The parsed text from the node's start on.
  [[nodiscard]] std::string_view text_from(const Node& node) const;

  /// Whether the node calls a function that the compiler itself supplies.
  [[nodiscard]] bool calls_builtin(const Node& node) const;

 private:
  /// A position in the parsed text, with the file and line that the `#line` directives give it.
  struct Position {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    unsigned offset = 0;
  };

  struct Located {
    Place place;
    bool is_exact = false;  ///< The user's line has the same token.
  };

  using Lookup = void (*)(CXSourceLocation, CXFile*, unsigned*, unsigned*, unsigned*);

  [[nodiscard]] Position position_of(CXSourceLocation location, Lookup lookup) const;
  [[nodiscard]] std::optional<Located> in_users_file(const Position& position) const;
  [[nodiscard]] bool is_alias(const Position& position) const;
  [[nodiscard]] std::optional<Located> locate(CXDiagnostic diagnostic) const;

  const ProgramFiles* files_;
  CompilerTarget target_;
  std::string text_;
  std::unique_ptr<void, decltype(&clang_disposeIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit_;
  std::vector<std::unique_ptr<Node>> roots_;
  std::set<std::string> functions_;  // those that the user or the library declares
};

}  // namespace check
