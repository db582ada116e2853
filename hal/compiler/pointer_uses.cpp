#include "hal/compiler/pointer_uses.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "hal/compiler/function_macros.hpp"
#include "hal/compiler/translator/lexer.hpp"

namespace bifold::detail {
namespace {

using WordList = std::vector<std::string_view>;

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

std::string_view word_at(const WordList& words, std::size_t at) {
  return at < words.size() ? words[at] : std::string_view{};
}

// The bracket that closes the one at `open`, or the end.
std::size_t matching(const WordList& words, std::size_t open, std::string_view close) {
  for (std::size_t at = open, depth = 0; at < words.size(); ++at) {
    if (words[at] == words[open]) ++depth;
    if (words[at] == close && --depth == 0) return at;
  }
  return words.size();
}

WordList part_of(const WordList& words, std::size_t begin, std::size_t end) {
  const std::span part = std::span{words}.first(end).subspan(std::min(begin, end));
  return {part.begin(), part.end()};
}

// The last name of each entry in the list that starts at `open`.
WordList parameters_at(const WordList& words, std::size_t open) {
  WordList names(1);
  for (std::size_t at = open + 1, close = matching(words, open, ")"); at < close; ++at) {
    if (words[at] == "[") at = matching(words, at, "]");
    if (word_at(words, at) == ",") names.emplace_back();
    if (is_identifier(word_at(words, at))) names.back() = words[at];
  }
  return names;
}

// The dialect's names, and those of native text.
std::optional<AtomicOperation> atomic_named(std::string_view name) {
  if (is_any(name, {"atomic_min", "atom_min", "atomicMin"})) return AtomicOperation::min;
  if (is_any(name, {"atomic_max", "atom_max", "atomicMax"})) return AtomicOperation::max;
  if (is_any(name, {"atomic_and", "atom_and", "atomicAnd"})) return AtomicOperation::bit_and;
  if (is_any(name, {"atomic_or", "atom_or", "atomicOr"})) return AtomicOperation::bit_or;
  return std::nullopt;
}

bool is_atomic(std::string_view name) {
  return atomic_named(name) || is_any(name, {"atomic_add", "atomic_sub", "atomic_xor",
                                             "atomic_exchange", "atomic_compare_exchange"});
}

PointerUse::Sign sign_of(std::string_view type) {
  if (is_any(type, {"i32", "i64", "int", "long"})) return PointerUse::Sign::is_signed;
  if (is_any(type, {"u32", "u64", "uint", "ulong", "unsigned", "unsigned int"}))
    return PointerUse::Sign::is_unsigned;
  return PointerUse::Sign::unknown;
}

/// A function or a macro.
struct Definition {
  WordList parameters;
  WordList body;
  bool is_macro = false;
};

/// Where the value of a pointer goes.
struct Destination {
  std::string_view name;                     ///< Empty if it is not known.
  std::optional<std::size_t> position = {};  ///< Among a call's arguments; none in an assignment.
  bool is_cast = false;
};

// Looks outwards from the word at `at`, through parentheses that only group.
Destination destination_of(const WordList& body, std::size_t at) {
  std::size_t position = 0;
  bool is_cast = false;
  for (std::size_t depth = 0; at > 1 && !is_any(body[at - 1], {";", "{", "}"});) {
    --at;
    const std::string_view before = body[at - 1];
    if (is_any(body[at], {")", "]"})) {
      is_cast = is_cast || before == "*";
      ++depth;
    } else if (depth != 0) {
      if (is_any(body[at], {"(", "["})) --depth;
    } else if (body[at] == ",") {
      ++position;
    } else if (is_any(body[at], {"(", "="}) && is_identifier(before)) {
      return {before, body[at] == "(" ? std::optional{position} : std::nullopt, is_cast};
    } else if (body[at] == "[") {
      break;
    }
  }
  return {};
}

bool is_dereferenced(const WordList& body, std::size_t at) {
  std::size_t before = at - 1;
  if (word_at(body, before) == "*") return word_at(body, before - 1) != "&";
  while (word_at(body, before) == "(") --before;
  // An `&` that follows an operand, or another `&`, takes no address.
  const std::string_view operand = word_at(body, before - 1);
  const bool takes_address = word_at(body, before) == "&" && !is_any(operand, {"&", "]"}) &&
                             (word_length(operand) == 0 || operand == "return");
  return !takes_address && (word_at(body, at + 1) == "[" ||
                            (word_at(body, at + 1) == "-" && word_at(body, at + 2) == ">"));
}

class Definitions {
 public:
  explicit Definitions(std::string_view text) {
    WordList code;
    for (const Token& token : tokenize(text)) {
      if (token.kind == Token::Kind::directive) {
        add_macro(words_of(token));
      } else {
        code.push_back(token.text);
      }
    }
    note_braces(code);
    for (std::size_t at = 0; at + 1 < code.size(); ++at) {
      if (code[at + 1] != "(" || !is_identifier(code[at])) continue;
      const std::size_t open = matching(code, at + 1, ")") + 1;
      if (word_at(code, open) != "{") continue;
      const std::size_t close = matching(code, open, "}");
      all_.emplace(code[at], Definition{parameters_at(code, at + 1), part_of(code, open, close)});
      at = close;
    }
  }

  /// Adds what a kernel does with one of its parameters to `use`.
  void follow(std::string_view kernel, std::string_view pointer, PointerUse& use) {
    seen_.clear();
    use.may_be_tested = use.may_be_tested || !are_braces_paired_ || !all_.contains(kernel);
    for (const auto& [name, definition] : named(kernel)) scan(definition, pointer, use);
  }

 private:
  using Table = std::multimap<std::string_view, Definition>;

  [[nodiscard]] std::ranges::subrange<Table::const_iterator> named(std::string_view name) const {
    const auto [first, last] = all_.equal_range(name);
    return {first, last};
  }

  // Where an `#if` or a macro leaves a brace unpaired, a body may go on after it seems to end.
  void note_braces(const WordList& words) {
    if (std::ranges::count(words, "{") != std::ranges::count(words, "}"))
      are_braces_paired_ = false;
  }

  void add_macro(const std::vector<Token>& tokens) {
    if (tokens.size() < 3 || tokens[0].text != "define") return;
    WordList words;
    for (const Token& token : tokens) words.push_back(token.text);
    note_braces(words);
    const bool has_list = words[2] == "(" && words[2].data() == words[1].data() + words[1].size();
    all_.emplace(
        words[1],
        Definition{has_list ? parameters_at(words, 2) : WordList{},
                   part_of(words, has_list ? matching(words, 2, ")") + 1 : 2, words.size()), true});
  }

  // NOLINTNEXTLINE(misc-no-recursion): once for each name in each definition
  void scan(const Definition& definition, std::string_view pointer, PointerUse& use) {
    if (!seen_.emplace(&definition, pointer).second) return;
    const WordList& body = definition.body;
    for (std::size_t at = 0; at < body.size(); ++at) {
      if (body[at].starts_with("BF_") && body[at].ends_with("_PROLOGUE") &&
          word_at(body, at + 1) == "(") {
        at = matching(body, at + 1, ")");
      } else if (body[at] == "#") {
        use.may_be_tested = true;  // it may paste the name together
      } else if (body[at] != pointer) {
        // A macro sees the variables of the place where it is used.
        for (const auto& [name, macro] : named(body[at])) {
          if (macro.is_macro && std::ranges::count(macro.parameters, pointer) == 0)
            scan(macro, pointer, use);
        }
      } else if (!is_dereferenced(body, at)) {
        pass_on(definition, at, use);
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): as `scan`
  void pass_on(const Definition& definition, std::size_t at, PointerUse& use) {
    const WordList& body = definition.body;
    const Destination to = destination_of(body, at);
    if (to.is_cast) use.sign = PointerUse::Sign::unknown;
    if (to.position == 0U && is_atomic(to.name)) {
      if (const auto operation = atomic_named(to.name)) use.atomics.insert(*operation);
      if (is_offset_only(body, at, to.name)) return;
    }
    if (!to.position && !to.name.empty()) scan(definition, to.name, use);

    bool is_followed = false;
    for (const auto& [name, callee] : named(to.name)) {
      if (!to.position || *to.position >= callee.parameters.size()) continue;
      scan(callee, callee.parameters[*to.position], use);
      is_followed = true;
    }
    if (!is_followed || !is_offset_only(body, at, to.name)) use.may_be_tested = true;
  }

  // Whether the argument is `x`, `x + ...`, `&x[...]` or `&x->...`, with no condition in it.
  static bool is_offset_only(const WordList& body, std::size_t at, std::string_view callee) {
    const std::size_t start = word_at(body, at - 1) == "&" ? at - 1 : at;
    const std::string_view before = word_at(body, start - 1);
    if (before != "," && (before != "(" || word_at(body, start - 2) != callee)) return false;
    for (++at; at < body.size() && !is_any(body[at], {",", ")"}); ++at) {
      if (is_any(body[at], {"?", "=", "!", "&", "|", "<"})) return false;
      if (body[at] == ">" && body[at - 1] != "-") return false;
      if (is_any(body[at], {"(", "["})) at = matching(body, at, body[at] == "(" ? ")" : "]");
    }
    return true;
  }

  Table all_;
  bool are_braces_paired_ = true;
  std::set<std::pair<const Definition*, std::string_view>> seen_;
};

}  // namespace

PointerUses::PointerUses(const Translation& translation, std::string_view kernel) {
  const std::string_view all = translation.text;
  const std::string text = with_function_macros_expanded(
      all.substr(std::min(all.find("\nBF_BEGIN_CHECKS\n"), all.size())));
  Definitions definitions{text};
  for (const Declaration& declared : translation.declarations) {
    if (declared.name != kernel) continue;
    for (const Declaration::Parameter& parameter : declared.parameters) {
      if (parameter.passing != Passing::span) continue;
      const std::string_view name =
          std::string_view{parameter.text}.substr(parameter.text.rfind(' ') + 1);
      const PointerUse unused{{}, sign_of(parameter.type), !translation.is_whole};
      definitions.follow(declared.symbol, name,
                         by_name.try_emplace(std::string{name}, unused).first->second);
    }
  }
}

}  // namespace bifold::detail
