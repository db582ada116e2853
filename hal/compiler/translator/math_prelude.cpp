#include "hal/compiler/translator/math_prelude.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <vector>

#include "hal/compiler/translator/translate.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::string_view strict_prefix = "strict_";

/// A file of hal/dialect/math. Each needs only `arithmetic` and files before it in `math_files`.
struct MathFile {
  std::string_view name;
  std::array<std::string_view, 4> functions;
  std::array<std::string_view, 2> needs = {};
};

constexpr std::array<MathFile, 9> math_files{{
    {"exp", {"exp", "exp2", "expm1"}},
    {"log", {"log", "log2", "log10", "log1p"}},
    {"pow", {"pow"}, {"exp", "log"}},
    {"hyperbolic", {"sinh", "cosh", "tanh"}, {"exp"}},
    {"erf", {"erf", "erfc"}, {"exp"}},
    {"trigonometric", {"sin", "cos", "tan"}},
    {"inverse_trigonometric", {"asin", "acos", "atan", "atan2"}},
    {"roots", {"cbrt", "hypot", "rsqrt"}},
    {"exact", {"fmin", "fmax", "fmod", "round"}},
}};

constexpr std::array<std::string_view, 6> binary_functions{"pow",  "atan2", "hypot",
                                                           "fmin", "fmax",  "fmod"};
constexpr std::array<std::string_view, 6> strict_in_every_release{"exp", "log", "pow",
                                                                  "sin", "cos", "atan2"};

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return !name.empty() && std::ranges::find(names, name) != names.end();
}

std::string text_of(std::string_view file) {
  return library_text(kernel_file(cat("hal/dialect/math/", file, ".kernel")));
}

std::string definitions_from(const std::set<std::string_view>& files) {
  std::string generic = cat(text_of("precision"), text_of("arithmetic"));
  for (const MathFile& file : math_files) {
    if (files.contains(file.name)) generic += text_of(file.name);
  }
  const auto in_precision = [&](int bits) {
    return cat("#define BF_PRECISION ", bits, "\n", generic, "#undef BF_PRECISION\n");
  };
  return cat("BF_BEGIN_STRICT\n", in_precision(32), "#ifdef BIFOLD_HAS_F64\n", in_precision(64),
             "#endif\n", text_of("precision"), text_of("overloads"), "BF_END_STRICT\n");
}

std::string forms_of(std::string_view function, std::string_view name) {
  return cat(is_among(binary_functions, function) ? "BF_BINARY" : "BF_UNARY", "_FORMS(",
             math_prefix, name, ", bf_", function, ")\n");
}

// PoCL's built-ins are macros.
std::string macro_for(std::string_view name) {
  return cat("#undef ", name, "\n#define ", name, " ", math_prefix, name, "\n");
}

}  // namespace

void MathUsage::note(std::span<const Token> tokens) {
  note_words(tokens);
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::directive) note_words(words_of(token));
  }
}

void MathUsage::note_include(std::string_view library_file) {
  includes_math_kernel_ = includes_math_kernel_ || library_file == "bifold/math.kernel";
}

bool MathUsage::names(std::string_view name) const {
  return !wants_the_drivers_ && (names_.contains(name) || (pastes_ && can_paste(name, false)));
}

// A piece is an operand of `##`, or a macro's whole argument, or the end of a macro's value.
void MathUsage::note_words(std::span<const Token> tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (word == "#") pastes_ = true;
    if (word == "BF_DRIVER_MATH") wants_the_drivers_ = true;
    if (word_length(word) != word.size()) continue;
    if (is_math_name(word)) names_.emplace(word);
    const std::string_view before = at == 0 ? "" : tokens[at - 1].text;
    const std::string_view after = at + 1 == tokens.size() ? "" : tokens[at + 1].text;
    const bool is_argument = (before == "(" || before == ",") && (after == "," || after == ")");
    if (is_argument || before == "#" || after == "#" || after.empty()) pieces_.emplace(word);
  }
}

// Most texts have variables such as e, x and p, so one of the pieces must be longer than those.
// NOLINTNEXTLINE(misc-no-recursion): once for each piece
bool MathUsage::can_paste(std::string_view name, bool has_long_piece) const {
  for (std::size_t length = 1; length <= name.size(); ++length) {
    if (pieces_.contains(name.substr(0, length)) &&
        can_paste(name.substr(length), has_long_piece || length > 2)) {
      return true;
    }
  }
  return name.empty() && has_long_piece;
}

bool has_math_macro(std::string_view name, Arithmetic arithmetic) {
  return is_math_name(name) &&
         (arithmetic == Arithmetic::strict || name.starts_with(strict_prefix));
}

MathPrelude math_prelude(const MathUsage& usage, Arithmetic arithmetic, bool as_written) {
  MathPrelude prelude;
  std::set<std::string_view> files;
  std::string names;
  const auto add = [&](const MathFile& file, std::string_view function, bool is_strict) {
    const std::string name = cat(is_strict ? strict_prefix : "", function);
    if (!has_math_macro(name, arithmetic) || !usage.names(name)) return;
    const bool is_declared = !is_strict || usage.includes_math_kernel();
    if (as_written && !(is_strict && is_declared && is_among(strict_in_every_release, function)))
      return;
    names += macro_for(name);
    if (!is_declared) return;
    files.insert({file.name, file.needs[0], file.needs[1]});
    names += forms_of(function, name);
    prelude.has_strict_names = prelude.has_strict_names || is_strict;
  };
  for (const MathFile& file : math_files) {
    for (const std::string_view function : file.functions) {
      add(file, function, false);
      add(file, function, true);
    }
  }
  prelude.text = cat(files.empty() ? "" : definitions_from(files), names);
  return prelude;
}

bool is_math_name(std::string_view name) {
  if (name.starts_with(strict_prefix)) name.remove_prefix(strict_prefix.size());
  return std::ranges::any_of(math_files,
                             [&](const MathFile& file) { return is_among(file.functions, name); });
}

}  // namespace bifold::detail
