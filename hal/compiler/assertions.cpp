#include "hal/compiler/assertions.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <utility>

#include "hal/compiler/function_macros.hpp"
#include "hal/compiler/translator/lexer.hpp"
#include "hal/compiler/translator/translate.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

unsigned bits_to_number(std::size_t assertions) {
  return static_cast<unsigned>(std::bit_width(assertions - 1));
}

// How many of a #define's words are its list of parameters, with the parentheses.
std::size_t length_of_list(std::span<const Token> words) {
  if (words.size() < 3 || words[2].text != "(" ||
      words[2].text.data() != words[1].text.data() + words[1].text.size()) {
    return 0;
  }
  const auto close = std::ranges::find(words, ")", &Token::text);
  return close == words.end() ? 0 : static_cast<std::size_t>(close - words.begin()) - 1;
}

std::vector<std::string_view> macro_parameters(std::span<const Token> words) {
  std::vector<std::string_view> names;
  for (const Token& word : words.subspan(2, length_of_list(words))) {
    if (word.kind == Token::Kind::identifier) names.push_back(word.text);
  }
  return names;
}

/// Finds the functions and macros that can reach an ASSERT, and rewrites them and their uses.
class AssertionPass {
 public:
  AssertionPass(std::string_view text, bool through_helpers)
      : text_{text}, through_helpers_{through_helpers} {
    std::vector<Token> tokens = tokenize(text);
    const auto start = std::ranges::find(tokens, "BF_BEGIN_CHECKS", &Token::text);
    if (start == tokens.end()) return;
    copied_ = offset_of(*start);
    flatten({start, tokens.end()});
    find_owners();
    find_reach();
  }

  std::optional<AssertingText> result() && {
    if (!macros_.contains("BF_DEBUG_KERNEL")) return std::nullopt;
    const std::string_view preludes = text_.substr(0, copied_);
    for (std::size_t at = 0; at < words_.size(); ++at) rewrite(at);
    if (assertions_.places.empty()) return std::nullopt;
    return AssertingText{
        cat(preludes, "#define BF_ASSERTION_BITS ", bits_to_number(assertions_.places.size()), "\n",
            line_directive(1, "bifold/hal/dialect/assertions.kernel"),
            kernel_file("hal/dialect/assertions.kernel").text, "\n", definitions_, rewritten_,
            text_.substr(copied_)),
        std::move(assertions_)};
  }

 private:
  /// A token of the code, or of a macro's definition after its name.
  struct Word : Token {
    std::string_view file;
    std::string_view owner = {};  ///< The macro that it is in, or else the last function so far.
    bool in_macro = false;
    bool declares = false;  ///< It is the name in a function's header.
    /// Its position in the list, if it is a parameter of the macro that it is in.
    std::optional<std::size_t> parameter = {};
  };

  struct Function {
    std::size_t first_declared = 0;
    std::size_t parameters = 0;
    bool is_kernel = false;
  };

  struct ArgumentPlace {
    std::size_t callee = 0;
    std::size_t position = 0;
  };

  [[nodiscard]] std::size_t offset_of(const Token& token) const {
    return static_cast<std::size_t>(token.text.data() - text_.data());
  }

  [[nodiscard]] std::string_view text_at(std::size_t at) const {
    return at < words_.size() ? words_[at].text : std::string_view{};
  }

  // The parenthesis that closes the one at `open`, or the end.
  [[nodiscard]] std::size_t closing(std::size_t open) const {
    std::size_t depth = 0;
    for (std::size_t at = open; at < words_.size(); ++at) {
      if (text_at(at) == "(") ++depth;
      if (text_at(at) == ")" && --depth == 0) return at;
    }
    return words_.size();
  }

  void flatten(std::span<const Token> tokens) {
    std::string_view file;
    std::size_t line_shift = 0;  // it wraps
    for (const Token& token : tokens) {
      if (token.kind != Token::Kind::directive) {
        words_.push_back({{token.kind, token.text, token.line + line_shift}, file});
        continue;
      }
      const std::vector<Token> words = words_of(token);
      if (words.size() < 2) continue;
      if (words[0].text == "line") {
        line_shift = whole_number(words[1].text) - token.line - 1;
        if (words.size() > 2) file = words[2].text.substr(1, words[2].text.size() - 2);
      }
      if (words[0].text != "define") continue;
      macros_.insert(words[1].text);
      if (length_of_list(words) != 0) with_parameters_.insert(words[1].text);
      const std::span body = std::span{words}.subspan(2);
      if (std::ranges::count(body, "DEVICE", &Token::text) != 0 &&
          std::ranges::count(body, "{", &Token::text) == 0) {
        header_starts_.insert(words[1].text);
      }
      const std::vector<std::string_view> parameters = macro_parameters(words);
      for (const Token& word : body.subspan(length_of_list(words))) {
        words_.push_back({{word.kind, word.text, token.line + word.line - 1 + line_shift},
                          file,
                          words[1].text,
                          true});
        if (const auto found = std::ranges::find(parameters, word.text); found != parameters.end())
          words_.back().parameter = static_cast<std::size_t>(found - parameters.begin());
      }
      // No parenthesis that follows the definition belongs to its last word.
      words_.push_back(
          {{Token::Kind::directive, token.text.substr(token.text.size())}, file, {}, true});
    }
  }

  // A function is taken to last until the next one starts, which needs no matching of braces across
  // the branches of an `#if`.
  void find_owners() {
    std::string_view owner;
    std::string_view header_start;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      Word& word = words_[at];
      if (word.in_macro) continue;
      if (header_starts_.contains(word.text)) {
        header_start = word.text;
        owner = {};
      }
      word.owner = owner;
      if (word.text == "{" || word.text == ";") header_start = {};
      if (header_start.empty() || !opens_parameters(at)) continue;
      word.declares = true;
      owner = word.text;
      functions_.try_emplace(owner,
                             Function{at, count_parameters(at + 1), header_start == "BF_KERNEL"});
      header_start = {};
    }
  }

  [[nodiscard]] bool opens_parameters(std::size_t name) const {
    if (words_[name].kind != Token::Kind::identifier || text_at(name) == "__attribute__" ||
        text_at(name + 1) != "(") {
      return false;
    }
    const std::string_view next = text_at(closing(name + 1) + 1);
    return next == "{" || next == ";" || next == "__attribute__";
  }

  [[nodiscard]] std::size_t count_parameters(std::size_t open) const {
    const std::size_t close = closing(open);
    if (close == open + 1 || (close == open + 2 && text_at(open + 1) == "void")) return 0;
    std::size_t count = 1;
    for (std::size_t at = open + 1; at < close; at = text_at(at) == "(" ? closing(at) : at + 1) {
      if (text_at(at) == ",") ++count;
    }
    return count;
  }

  void find_reach() {
    for (std::size_t known = 0; known != reaching_.size();) {
      known = reaching_.size();
      for (const Word& word : words_) {
        if (!word.owner.empty() && !word.declares && !word.parameter &&
            reaching_.contains(word.text))
          reaching_.insert(word.owner);
      }
    }
  }

  void rewrite(std::size_t at) {
    const Word& word = words_[at];
    if (word.parameter) return;
    if (word.text == "ASSERT") return rewrite_assertion(at);
    const auto found = functions_.find(word.text);
    if (found == functions_.end() || !reaching_.contains(word.text)) return;
    const Function& function = found->second;
    if (function.is_kernel) {
      if (word.declares) rewrite_kernel(at);
      return;
    }
    const bool is_member =
        text_at(at - 1) == "." || (text_at(at - 1) == ">" && text_at(at - 2) == "-");
    // Before its declaration, the name is a built-in's.
    if (!through_helpers_ || is_member || (at < function.first_declared && !word.in_macro)) return;
    if (text_at(at + 1) == "(") {
      add_first(at + 1, word.declares ? "BF_ASSERTIONS_PARAMETER" : "BF_ASSERTIONS");
    } else if (std::set<std::size_t> seen; !is_shadowed(at) && is_called(at, at, seen)) {
      forward(word, function.parameters);
    }
  }

  void rewrite_assertion(std::size_t at) {
    const Word& word = words_[at];
    std::string condition = "...";  // for another macro's name for ASSERT
    if (text_at(at + 1) == "(") {
      condition.clear();
      for (std::size_t each = at + 2, close = closing(at + 1); each < close; ++each) {
        const bool is_apart = each != at + 2 && offset_of(words_[each]) != end_of(each - 1);
        condition += cat(is_apart ? " " : "", text_at(each));
      }
    }
    const std::size_t number = assertions_.places.size();
    assertions_.places.push_back(cat(word.file, ":", word.line, ": ASSERT(", condition, ")"));
    std::string format = fit_for_quotes(assertions_.places.back());
    for (std::size_t each = format.size(); each-- > 0;) {
      if (format[each] == '%') format.insert(each, 1, '%');
    }
    definitions_ += cat("#define bf_assert_", number, "(condition) BF_ASSERT(", number, ", \"",
                        format, "\", condition)\n");
    replace(offset_of(word), end_of(at), cat("bf_assert_", number));
  }

  void rewrite_kernel(std::size_t name) {
    const std::size_t close = closing(name + 1);
    if (text_at(close + 1) != "{") return;
    assertions_.kernels.emplace(text_at(name));
    const bool has_none = count_parameters(name + 1) == 0;
    if (has_none) drop_void(name + 1);
    replace(offset_of(words_[close]), offset_of(words_[close]),
            cat(has_none ? "" : ", ", "BF_FAULT_PARAMETER(bf_assertion_fault)"));
    replace(end_of(close + 1), end_of(close + 1), " BF_ASSERTIONS_PROLOGUE ");
  }

  void add_first(std::size_t open, std::string_view first) {
    const bool has_none = count_parameters(open) == 0;
    replace(end_of(open), end_of(open), cat(first, has_none ? "" : ", "));
    if (has_none) drop_void(open);
  }

  void drop_void(std::size_t open) {
    if (text_at(open + 1) == "void") replace(offset_of(words_[open + 1]), end_of(open + 1), "");
  }

  // Whether a variable or a parameter of that name is in scope.
  [[nodiscard]] bool is_shadowed(std::size_t use) const {
    if (words_[use].in_macro) return false;
    std::size_t depth = 0;  // of the blocks that have ended, with their `for (...)`
    for (std::size_t at = use - 1; at != 0 && !words_[at].declares; --at) {
      if (words_[at].in_macro) continue;
      const std::string_view word = text_at(at);
      const std::string_view before = text_at(at - 1);
      if (word == "}" || (depth != 0 && word == ")")) ++depth;
      if (depth != 0 && (word == "{" || word == "(")) {
        if (word == "{" && before == ")") {
          --at;
        } else {
          --depth;
        }
      } else if (depth == 0 && word == text_at(use) && text_at(at + 1) != "(" &&
                 (before == "*" || words_[at - 1].kind == Token::Kind::identifier)) {
        return true;
      }
    }
    return false;
  }

  // Whether a parenthesis comes to follow the words from `first` to `last`, once macros are
  // expanded. A name that none follows is a variable's or a member's, since there are no function
  // pointers. NOLINTNEXTLINE(misc-no-recursion): once for each word
  bool is_called(std::size_t first, std::size_t last, std::set<std::size_t>& seen) const {
    if (last + 1 >= words_.size() || !seen.insert(first).second) return false;
    if (text_at(last + 1) == "(") return true;
    const bool ends_a_macro =
        words_[last].in_macro && words_[last + 1].kind == Token::Kind::directive;
    const auto argument = argument_at(first, last);
    if (!ends_a_macro && !argument) return false;

    for (std::size_t at = 0; at < words_.size(); ++at) {
      const Word& word = words_[at];
      if (ends_a_macro && word.text == words_[last].owner && !word.parameter) {
        const bool takes_arguments = with_parameters_.contains(word.text) && text_at(at + 1) == "(";
        if (is_called(at, takes_arguments ? closing(at + 1) : at, seen)) return true;
      } else if (argument && word.parameter == argument->position &&
                 may_stand_for(argument->callee, word.owner) && is_called(at, at, seen)) {
        return true;
      }
    }
    return false;
  }

  // A parameter, or a macro that has none, may stand for any macro that is named with no arguments.
  [[nodiscard]] bool may_stand_for(std::size_t callee, std::string_view macro) const {
    const Word& word = words_[callee];
    if (!word.parameter && (!macros_.contains(word.text) || with_parameters_.contains(word.text)))
      return word.text == macro;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      if (text_at(at) == macro && !words_[at].parameter && text_at(at + 1) != "(") return true;
    }
    return false;
  }

  // Nothing unless the words from `first` to `last` are all of an argument.
  [[nodiscard]] std::optional<ArgumentPlace> argument_at(std::size_t first,
                                                         std::size_t last) const {
    if ((text_at(first - 1) != "(" && text_at(first - 1) != ",") ||
        (text_at(last + 1) != ")" && text_at(last + 1) != ",")) {
      return std::nullopt;
    }
    std::size_t position = 0;
    for (std::size_t at = first - 1, depth = 1; at != 0; --at) {
      if (text_at(at) == "," && depth == 1) ++position;
      if (text_at(at) == ")") ++depth;
      if (text_at(at) == "(" && --depth == 0) return ArgumentPlace{at - 1, position};
    }
    return std::nullopt;
  }

  // Puts in its place a macro that adds the argument. OpenCL C 1.2 has no variadic ones.
  void forward(const Word& word, std::size_t parameters) {
    const std::string name = cat("bf_asserting_", word.text);
    replace(offset_of(word), offset_of(word) + word.text.size(), name);
    if (!forwarded_.insert(word.text).second) return;
    std::string list;
    for (std::size_t each = 0; each < parameters; ++each) list += cat(", bf_", each);
    definitions_ += cat("#define ", name, "(", list.empty() ? "" : list.substr(2), ") ", word.text,
                        "(BF_ASSERTIONS", list, ")\n");
  }

  [[nodiscard]] std::size_t end_of(std::size_t at) const {
    return offset_of(words_[at]) + text_at(at).size();
  }

  void replace(std::size_t begin, std::size_t end, std::string_view replacement) {
    if (begin < copied_) return;  // a kernel's parameter that has a helper's name
    rewritten_ += cat(text_.substr(copied_, begin - copied_), replacement);
    copied_ = end;
  }

  std::string_view text_;
  bool through_helpers_;
  std::vector<Word> words_;
  std::set<std::string_view> macros_;
  std::set<std::string_view> with_parameters_;  // of the macros
  std::set<std::string_view> header_starts_{"DEVICE", "BF_INLINE", "BF_OVERLOAD", "BF_KERNEL"};
  std::map<std::string_view, Function> functions_;
  std::set<std::string_view> reaching_{"ASSERT"};
  std::set<std::string_view> forwarded_;

  std::string definitions_;
  std::string rewritten_;
  std::size_t copied_ = 0;
  Assertions assertions_;
};

}  // namespace

KernelFault Assertions::fault(const std::string& kernel, std::uint64_t index,
                              const Range::Extent& items, const Range::Extent& launched) const {
  const unsigned bits = bits_to_number(places.size());
  const std::uint64_t item = index >> bits;
  const std::uint64_t x = item % launched[0];
  const std::uint64_t y = item / launched[0] % launched[1];
  const std::uint64_t z = item / launched[0] / launched[1];
  std::string where = cat(x);
  if (launched[1] * launched[2] > 1)
    where = launched[2] > 1 ? cat("(", x, ", ", y, ", ", z, ")") : cat("(", x, ", ", y, ")");
  return {kernel, cat(places.at(index - (item << bits)), " failed in work-item ", where),
          x + (items[0] * (y + (items[1] * z)))};
}

std::optional<AssertingText> with_live_assertions(std::string_view text, bool through_helpers) {
  if (text.find("BF_DEBUG_KERNEL") == std::string_view::npos) return std::nullopt;
  // The preludes' own macros are left alone.
  const std::size_t start = through_helpers ? text.find("\nBF_BEGIN_CHECKS\n") : text.size();
  const std::string expanded =
      cat(text.substr(0, start), with_function_macros_expanded(text.substr(start)));
  return AssertionPass{expanded, through_helpers}.result();
}

}  // namespace bifold::detail
