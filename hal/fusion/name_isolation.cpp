#include "hal/fusion/name_isolation.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "hal/compiler/translator/lexer.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

// The last identifier outside braces and attributes before the first of `stops` there.
std::string_view name_before(std::span<const Token> rest, std::string_view stops) {
  std::string_view name;
  int depth = 0;
  bool in_attribute = false;
  for (const Token& token : rest) {
    if (depth == 0 && token.text == "__attribute__") {
      in_attribute = true;
      continue;
    }
    if (in_attribute) {
      if (token.text == "(") ++depth;
      if (token.text == ")") --depth;
      in_attribute = depth != 0;
      continue;
    }
    if (token.text == "{") ++depth;
    if (token.text == "}") --depth;
    if (depth != 0) continue;
    if (stops.find(token.text) != std::string_view::npos) break;
    if (token.kind == Token::Kind::identifier) name = token.text;
  }
  return name;
}

}  // namespace

std::vector<std::string_view> macros_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (const Token& token : tokenize(text)) {
    const std::vector<Token> words = words_of(token);
    if (words.size() >= 2 && words[0].text == "define" && is_identifier(words[1].text)) {
      names.push_back(words[1].text);
    }
  }
  return names;
}

// A definition may stand in a branch that is not taken, because the dialect has that macro.
MacroIsolation isolate_macros(std::string_view text) {
  MacroIsolation isolation;
  for (const std::string_view name : macros_in(text)) {
    isolation.before += cat("#ifdef ", name, "\n#define bf_had_", name, "\n#endif\n");
    isolation.after += cat("#ifndef bf_had_", name, "\n#undef ", name, "\n#endif\n");
  }
  return isolation;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the functions that macros declare
std::string reserving_names(std::string_view text) {
  std::string directives;
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    const std::span rest = std::span{tokens}.subspan(at + 1);
    std::string_view name;
    if (tokens[at].kind == Token::Kind::directive) directives += reserving_names(word.substr(1));
    if (word == "typedef") name = name_before(rest, ";[");
    if (word == "DEVICE" || word == "BF_INLINE" || word == "BF_OVERLOAD")
      name = name_before(rest, "(");
    if (!name.empty())
      directives += cat("#undef ", name, "\n#define ", name, " bf_own_", name, "\n");
  }
  return directives;
}

}  // namespace bifold::detail
