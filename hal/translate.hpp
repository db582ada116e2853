#pragma once

#include <bifold/detail/argument.hpp>
#include <bifold/source.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
};

/// Expands includes, and rewrites each kernel's header in terms of the backend's glue macros, so
/// that spans get their offsets. Before each kernel it puts one named by `describer_name`, which
/// reports the parameters' true types. Lines keep their numbers.
///
/// `native_keywords` start a kernel in native text; without any, the text is in the dialect.
/// Throws BuildError, with file and line, for a header that cannot be rewritten safely.
Translation translate(const Source& source, std::span<const Source> includes,
                      std::span<const std::string_view> native_keywords);

std::string describer_name(std::string_view kernel);

/// `#line`, with any file name made safe.
std::string line_directive(std::size_t line, std::string_view file);

}  // namespace bifold::detail
