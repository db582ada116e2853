#include "hal/compiler/translator/file_scope.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace bifold::detail {
namespace {

// With one of these, a definition is written for one backend, which already knows where it goes.
constexpr std::array<std::string_view, 7> placements{
    "constant", "__constant", "__constant__", "__device__", "constexpr", "template", "BF_CONSTANT"};

/// What has been seen of the declaration that is being read, outside all braces and parentheses.
struct Statement {
  bool is_function = false;
  bool is_typedef = false;
  bool is_enum = false;
  bool is_placed = false;
  bool in_declarator = true;  ///< Neither in an array's size nor in an initialiser.
  const Token* first_const = nullptr;

  void note(const Token& token) {
    const std::string_view word = token.text;
    is_function = is_function || word == "DEVICE" || word == "KERNEL";
    is_typedef = is_typedef || word == "typedef";
    is_enum = is_enum || word == "enum";
    is_placed = is_placed || std::ranges::count(placements, word) != 0;
    in_declarator = word == "," || (in_declarator && word != "[" && word != "=");
    if (word == "const" && first_const == nullptr) first_const = &token;
  }

  [[nodiscard]] bool defines_constants() const {
    return first_const != nullptr && !is_function && !is_typedef && !is_placed;
  }
};

/// The brackets that are open. Each branch of an `#if` starts where the first one did.
class Nesting {
 public:
  void pass(const Token& token) {
    if (token.kind == Token::Kind::directive) return branch(token);
    if (token.text == "{") ++now_.braces;
    if (token.text == "}" && now_.braces != 0) --now_.braces;
    if (token.text == "(") ++now_.parentheses;
    if (token.text == ")" && now_.parentheses != 0) --now_.parentheses;
  }

  [[nodiscard]] std::size_t braces() const noexcept { return now_.braces; }
  [[nodiscard]] std::size_t parentheses() const noexcept { return now_.parentheses; }

 private:
  struct Depth {
    std::size_t braces = 0;
    std::size_t parentheses = 0;
  };

  void branch(const Token& directive) {
    const std::vector<Token> words = words_of(directive);
    const std::string_view command = words.empty() ? "" : words.front().text;
    if (command.starts_with("if")) conditions_.push_back(now_);
    if (conditions_.empty()) return;
    if (command.starts_with("el")) now_ = conditions_.back();
    if (command == "endif") conditions_.pop_back();
  }

  Depth now_;
  std::vector<Depth> conditions_;
};

class Reader {
 public:
  explicit Reader(bool is_outermost) : is_outermost_{is_outermost} {}

  void read(std::span<const Token> tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token& token = tokens[at];
      if (token.kind != Token::Kind::directive) {
        read(token, at + 1 < tokens.size() ? tokens[at + 1].text : "");
      } else if (nesting_.braces() != 0) {
        found_.inner_directives.push_back(&token);
      }
      nesting_.pass(token);
    }
  }

  [[nodiscard]] const FileScope& found() const noexcept { return found_; }

 private:
  void read(const Token& token, std::string_view next) {
    if (token.kind == Token::Kind::identifier && declares_a_name(next)) {
      found_.names.push_back(&token);
    }
    overloads_ = overloads_ || token.text == "overloadable" || token.text == "template";
    if (nesting_.braces() == 0 && nesting_.parentheses() == 0) {
      if (token.text == "}") forget_since_latest_function();
      if (token.text == "=" && is_outermost_ && statement_.defines_constants() &&
          (found_.constants.empty() || found_.constants.back() != statement_.first_const)) {
        found_.constants.push_back(statement_.first_const);
      }
      statement_.note(token);
      const bool opens_a_body = token.text == "{" && previous_ == ")" && !statement_.is_typedef;
      if (opens_a_body && statement_.is_function) latest_function_ = &token;
      if (token.text == ";" || opens_a_body) {
        statement_ = {};
        overloads_ = false;
      }
    }
    previous_ = token.text;
  }

  // A brace has closed that a macro opened, so that function was still going on.
  void forget_since_latest_function() {
    const auto is_later = [&](const Token* token) { return token > latest_function_; };
    std::erase_if(found_.constants, is_later);
    std::erase_if(found_.names, is_later);
  }

  [[nodiscard]] bool declares_a_name(std::string_view next) const {
    if (nesting_.parentheses() != 0) return false;
    if (nesting_.braces() != 0) {
      return statement_.is_enum && nesting_.braces() == 1 && (previous_ == "{" || previous_ == ",");
    }
    if (previous_ == "struct" || previous_ == "union" || previous_ == "enum") return true;
    if (statement_.is_function) return next == "(" && !overloads_;
    if (statement_.is_typedef)
      return next == ";" || next == "," || next == "[" || next == "__attribute__";
    if (!is_outermost_ || !statement_.in_declarator) return false;
    // A macro may stand for `DEVICE`.
    if (next == "(") return !overloads_ && (is_identifier(previous_) || previous_ == "*");
    return statement_.defines_constants() && (next == "[" || next == "=");
  }

  bool is_outermost_;
  FileScope found_;
  Statement statement_;
  bool overloads_ = false;  // The statement adds to a built-in, as only one backend's language can.
  Nesting nesting_;
  std::string_view previous_;
  const Token* latest_function_ = nullptr;
};

}  // namespace

FileScope read_file_scope(std::span<const Token> tokens, bool may_be_within_a_function) {
  Reader reader{!may_be_within_a_function};
  reader.read(tokens);
  return reader.found();
}

}  // namespace bifold::detail
