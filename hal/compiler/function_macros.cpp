#include "hal/compiler/function_macros.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "hal/compiler/translator/lexer.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

using TokenRun = std::span<const Token>;

bool touches(const Token& first, const Token& second) {
  return first.text.data() + first.text.size() == second.text.data();
}

/// What stands between a pair of parentheses.
struct MacroArguments {
  std::vector<TokenRun> each;
  std::size_t length = 0;  ///< In tokens, with the parentheses.
};

std::optional<MacroArguments> arguments_at(TokenRun tokens) {
  if (tokens.empty() || tokens.front().text != "(") return std::nullopt;
  MacroArguments found;
  std::size_t start = 1;
  for (std::size_t at = 1, depth = 1; at < tokens.size(); ++at) {
    const std::string_view word = tokens[at].text;
    if (tokens[at].kind == Token::Kind::directive) break;
    if (depth == 1 && (word == "," || word == ")")) {
      found.each.push_back(tokens.subspan(start, at - start));
      start = found.length = at + 1;
    }
    if (word == "(") ++depth;
    if (word == ")" && --depth == 0) return found;
  }
  return std::nullopt;
}

struct FunctionMacro {
  std::vector<std::string_view> parameters;  ///< None if it takes no parentheses.
  std::vector<Token> body;
};

// `words` are those of a #define.
std::optional<FunctionMacro> function_macro_in(TokenRun words) {
  FunctionMacro macro;
  TokenRun body = words.subspan(2);
  if (const auto list = arguments_at(body); list && touches(words[1], body.front())) {
    for (const TokenRun parameter : list->each) {
      if (parameter.size() > 1) return std::nullopt;
      macro.parameters.push_back(parameter.empty() ? "" : parameter.front().text);
    }
    body = body.subspan(list->length);
  }
  const auto has = [&](std::string_view word) {
    return std::ranges::count(body, word, &Token::text) != 0;
  };
  if (!has("DEVICE") || !has("{")) return std::nullopt;
  macro.body = {body.begin(), body.end()};
  return macro;
}

std::string on_one_line(TokenRun tokens) {
  std::string text;
  for (std::size_t at = 0; at < tokens.size(); ++at)
    text += cat(at == 0 || touches(tokens[at - 1], tokens[at]) ? "" : " ", tokens[at].text);
  return text;
}

bool ends_in_operator(std::string_view text) {
  return !text.empty() && text.find_last_of("+-*/%&|^<>=!") == text.size() - 1;
}

std::optional<std::string> expansion_of(const FunctionMacro& macro,
                                        std::span<const TokenRun> arguments) {
  const std::vector<Token>& body = macro.body;
  std::string text;
  bool pastes = false;
  bool follows_parameter = false;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (body[at].text == "#") {
      if (++at == body.size() || body[at].text != "#") return std::nullopt;
      pastes = true;
      continue;
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(macro.parameters, body[at].text) -
                                                macro.parameters.begin());
    const bool is_parameter = index < arguments.size();
    const std::string word = is_parameter ? on_one_line(arguments[index]) : cat(body[at].text);
    // An argument's operator must not run into one beside it, as in `-x` for an `x` of `-1`.
    const bool would_merge = (is_parameter || follows_parameter) && ends_in_operator(text) &&
                             ends_in_operator(word.substr(0, 1));
    const bool is_apart = at == 0 || !touches(body[at - 1], body[at]) || would_merge;
    text += cat(is_apart && !pastes ? " " : "", word);
    pastes = false;
    follows_parameter = is_parameter;
  }
  return text + " ";
}

}  // namespace

std::string with_function_macros_expanded(std::string_view text) {
  const std::vector<Token> all = tokenize(text);
  const TokenRun tokens{all};
  std::map<std::string_view, std::optional<FunctionMacro>> macros;
  const auto is_macro = [&](const Token& token) { return macros.contains(token.text); };
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::vector<Token> words = words_of(tokens[at]);
    if (words.size() >= 2 && (words[0].text == "define" || words[0].text == "undef")) {
      const bool is_first = words[0].text == "define" && !is_macro(words[1]);
      macros[words[1].text] = is_first ? function_macro_in(words) : std::nullopt;
    }
    const auto found = macros.find(tokens[at].text);
    if (found == macros.end()) continue;
    const std::optional<FunctionMacro>& defined = found->second;
    if (!defined) continue;

    const FunctionMacro& macro = *defined;
    const std::optional<MacroArguments> arguments =
        macro.parameters.empty() ? MacroArguments{} : arguments_at(tokens.subspan(at + 1));
    if (!arguments || arguments->each.size() != macro.parameters.size() ||
        std::ranges::any_of(tokens.subspan(at + 1, arguments->length), is_macro)) {
      continue;
    }
    const std::optional<std::string> expansion = expansion_of(macro, arguments->each);
    if (!expansion) continue;
    const auto begin = static_cast<std::size_t>(tokens[at].text.data() - text.data());
    at += arguments->length;
    const std::size_t end =
        static_cast<std::size_t>(tokens[at].text.data() - text.data()) + tokens[at].text.size();
    result += cat(text.substr(copied, begin - copied), *expansion,
                  std::string(count_lines(text.substr(begin, end - begin)), '\n'));
    copied = end;
  }
  return cat(result, text.substr(copied));
}

}  // namespace bifold::detail
