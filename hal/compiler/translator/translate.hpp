#pragma once

#include <bifold/detail/argument.hpp>
#include <bifold/program.hpp>
#include <bifold/source.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hal/compiler/translator/math_prelude.hpp"

namespace bifold::detail {

/// A kernel's header, as it is written. Both sides of an `#if` are found; the compiler says later
/// which one it saw.
struct Declaration {
  struct Parameter {
    Passing passing = Passing::value;
    std::string text;
    std::string type;  ///< Of the value, or of the elements.
  };

  std::string name;
  std::string symbol;  ///< What it is compiled as, so that it may share a name with a built-in.
  std::vector<Parameter> parameters;
};

struct Translation {
  std::string text;
  std::vector<Declaration> declarations;
  bool is_whole = true;  ///< False if an `#include` is left for the compiler.
  MathUsage math = {};
  bool unrolls_loops = false;     ///< Whether the text may ask for that, outside Bifold's includes.
  bool has_strict_names = false;  ///< See MathPrelude.
};

struct TranslationOptions {
  std::span<const Define> defines = {};
  std::span<const Source> includes = {};
  std::span<const Source> dialect_includes = {};  ///< Any of `includes` hides one of its name.

  /// What starts a kernel in native text. Without any, the text is in the dialect.
  std::span<const std::string_view> native_keywords = {};

  Arithmetic arithmetic = Arithmetic::strict;

  /// Changes nothing but the kernels' headers and the includes, and has no limit on their size.
  bool as_written = false;

  /// Whether each kernel gets the one that reports its types.
  bool describes = true;
};

/// Writes the defines, expands includes, and rewrites each kernel's header in terms of the
/// backend's glue macros, so that spans get their offsets. Before each kernel it puts one named by
/// `describer_name`, which reports the parameters' true types. Dialect text also gets a portable
/// spelling (spelling.hpp), the names that it declares (user_names.hpp), and an address space for
/// its constants. Lines keep their
/// numbers, and outside kernels' headers their columns.
///
/// Throws BuildError, with file and line, for a header that cannot be rewritten safely, and
/// InvalidArgument for a define that is more than a name and one line.
Translation translate(const Source& source, const TranslationOptions& options);

std::string describer_name(std::string_view kernel);

/// A file's name as the compiler gets it, and as its log has it.
std::string fit_for_quotes(std::string_view name);

/// `#line`, with any file name made safe.
std::string line_directive(std::size_t line, std::string_view file);

/// One of the library's files as it is, under a name that marks it as none of the user's.
std::string library_text(const Source& file);

}  // namespace bifold::detail
