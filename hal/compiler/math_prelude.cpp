#include "hal/compiler/math_prelude.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <unordered_set>
#include <vector>

#include "hal/compiler/lexer.hpp"
#include "hal/compiler/translate.hpp"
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

/// The identifiers that the compiler may meet in a text, outside Bifold's own includes.
class Vocabulary {
 public:
  explicit Vocabulary(std::string_view text) {
    const std::vector<Token> tokens = tokenize(text);
    bool is_users = true;
    auto start = tokens.begin();
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      if (token->kind != Token::Kind::directive) continue;
      const std::vector<Token> words = words_of(*token);
      if (is_users) note({start, token});
      start = token + 1;
      if (words.size() == 3 && words[0].text == "line") {
        is_users = !words[2].text.starts_with("\"bifold/");
        includes_math_ = includes_math_ || words[2].text == "\"bifold/math.kernel\"";
      } else if (is_users) {
        note(words);
      }
    }
    if (is_users) note({start, tokens.end()});
  }

  [[nodiscard]] bool includes_math() const noexcept { return includes_math_; }

  [[nodiscard]] bool has(std::string_view name) const {
    return words_.contains(name) || (pastes_ && can_paste(name, false));
  }

 private:
  void note(std::span<const Token> tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const std::string_view word = tokens[at].text;
      if (word == "#") pastes_ = true;
      if (word_length(word) != word.size()) continue;
      words_.insert(word);
      const std::string_view before = at == 0 ? "" : tokens[at - 1].text;
      const std::string_view after = at + 1 == tokens.size() ? "" : tokens[at + 1].text;
      const bool is_argument = (before == "(" || before == ",") && (after == "," || after == ")");
      if (is_argument || before == "#" || after == "#" || after.empty()) pieces_.insert(word);
    }
  }

  // Most texts have variables such as e, x and p, so one of the pieces must be longer than those.
  // NOLINTNEXTLINE(misc-no-recursion): once for each piece
  [[nodiscard]] bool can_paste(std::string_view name, bool has_long_piece) const {
    for (std::size_t length = 1; length <= name.size(); ++length) {
      if (pieces_.contains(name.substr(0, length)) &&
          can_paste(name.substr(length), has_long_piece || length > 2)) {
        return true;
      }
    }
    return name.empty() && has_long_piece;
  }

  std::unordered_set<std::string_view> words_;
  bool includes_math_ = false;
  bool pastes_ = false;
  // What `##` may join: its operands, and macros' arguments and values.
  std::set<std::string_view> pieces_;
};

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

}  // namespace

MathPrelude math_prelude(std::string_view text, Arithmetic arithmetic, bool as_written) {
  const Vocabulary vocabulary{text};
  const bool takes_plain = arithmetic == Arithmetic::strict && !as_written;
  const bool takes_strict = vocabulary.includes_math();

  MathPrelude prelude;
  std::set<std::string_view> files;
  std::string names;
  for (const MathFile& file : math_files) {
    for (const std::string_view function : file.functions) {
      if (function.empty()) continue;
      const std::string strict_name = cat(strict_prefix, function);
      const bool plain = takes_plain && vocabulary.has(function);
      const bool strict = takes_strict && vocabulary.has(strict_name) &&
                          (!as_written || is_among(strict_in_every_release, function));
      if (!plain && !strict) continue;

      files.insert({file.name, file.needs[0], file.needs[1]});
      names += cat(is_among(binary_functions, function) ? "BF_BINARY" : "BF_UNARY", "_FORMS(bf_",
                   function, ")\n");
      if (plain) names += cat("#undef ", function, "\n#define ", function, " bf_", function, "\n");
      if (strict) names += cat("#define ", strict_name, " bf_", function, "\n");
      prelude.has_strict_names = prelude.has_strict_names || strict;
    }
  }
  if (!files.empty()) prelude.text = cat(definitions_from(files), names);
  return prelude;
}

bool is_math_name(std::string_view name) {
  if (name.starts_with(strict_prefix)) name.remove_prefix(strict_prefix.size());
  return std::ranges::any_of(math_files,
                             [&](const MathFile& file) { return is_among(file.functions, name); });
}

}  // namespace bifold::detail
