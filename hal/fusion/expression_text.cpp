#include "hal/fusion/expression_text.hpp"

#include <bifold/error.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>

#include "hal/compiler/translator/lexer.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t max_pieces = 2000;  // bounds the parser's depth

bool is_one_of(std::string_view piece, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, piece) != choices.end();
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

bool is_number(std::string_view piece) {
  return starts_with_digit(piece) || (piece.starts_with('.') && starts_with_digit(piece.substr(1)));
}

bool is_character(std::string_view piece) {
  return piece.size() == 3 && piece.front() == '\'' && piece.back() == '\'' && piece[1] != '\\';
}

// Whether two tokens that touch are one operator.
bool continues(const std::string& piece, std::string_view next) {
  return is_one_of(cat(piece, next), {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--"});
}

template <class... Parts>
[[noreturn]] void refuse_text(std::string_view text, const Parts&... parts) {
  throw InvalidArgument{cat("the expression \"", text, "\" ", parts...)};
}

// How tightly a binary operator binds; 0 for anything else.
std::size_t precedence(std::string_view piece) {
  constexpr std::array<std::string_view, 10> levels{
      " || ", " && ", " | ", " ^ ", " & ", " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (levels.at(level).find(cat(" ", piece, " ")) != std::string_view::npos) return level + 1;
  }
  return 0;
}

std::string applied(std::string_view op, const std::string& left, const std::string& right) {
  const auto call = [&](std::string_view name) { return cat(name, "(", left, ", ", right, ")"); };
  if (op == "+") return call("bf_plus");
  if (op == "-") return call("bf_minus");
  if (op == "*") return call("bf_times");
  if (op == "/") return call("bf_over");
  if (op == "==") return call("bf_equal");
  if (op == "!=") return call("!bf_equal");
  return cat("(", left, " ", op, " ", right, ")");
}

// An unknown word in parentheses is a type only where a value could not stand.
bool starts_with_cast(std::span<const std::string> rest) {
  if (rest.size() < 4 || rest[0] != "(" || !is_identifier(rest[1])) return false;
  if (is_identifier(rest[2])) return true;
  return rest[2] == ")" &&
         (is_identifier(rest[3]) || is_number(rest[3]) || rest[3] == "(" ||
          is_one_of(rest[1], {"i8",   "i16",   "i32",    "i64",  "u8",    "u16",    "u32",
                              "u64",  "f32",   "f64",    "c32",  "c64",   "int",    "unsigned",
                              "long", "float", "double", "char", "short", "signed", "bool"}));
}

// NOLINTBEGIN(misc-no-recursion): by C's grammar, and no deeper than max_pieces
class CallWriter {
 public:
  CallWriter(std::string_view text, std::span<const std::string> pieces)
      : text_{text}, rest_{pieces} {}

  std::string whole() {
    std::string written = conditional();
    if (!rest_.empty()) unexpected();
    return written;
  }

 private:
  [[nodiscard]] std::string_view ahead() const {
    return rest_.empty() ? std::string_view{} : rest_.front();
  }

  [[noreturn]] void unexpected() const {
    if (rest_.empty()) refuse_text(text_, "ends too early");
    refuse_text(text_, "cannot go on with `", ahead(), "`");
  }

  std::string take() {
    if (rest_.empty()) unexpected();
    const std::string& piece = rest_.front();
    rest_ = rest_.subspan(1);
    return piece;
  }

  std::string expect(std::string_view piece) {
    if (ahead() != piece) unexpected();
    return take();
  }

  std::string conditional() {
    std::string condition = binary(1);
    if (ahead() != "?") return condition;
    take();
    const std::string chosen = conditional();
    expect(":");
    return cat("(", condition, " ? ", chosen, " : ", conditional(), ")");
  }

  std::string binary(std::size_t loosest) {
    std::string left = unary();
    while (precedence(ahead()) >= loosest) {
      const std::string op = take();
      left = applied(op, left, binary(precedence(op) + 1));
    }
    return left;
  }

  std::string unary() {
    if (starts_with_cast(rest_)) {
      take();
      std::string type = take();
      while (is_identifier(ahead())) type += cat(" ", take());
      expect(")");
      return is_one_of(type, {"c32", "c64"}) ? cat("bf_to_", type, "(", unary(), ")")
                                             : cat("((", type, ")", unary(), ")");
    }
    if (!is_one_of(ahead(), {"-", "+", "!", "~"})) return postfix();
    const std::string op = take();
    if (op == "+") return unary();
    return cat(op == "-" ? "bf_negative" : op, "(", unary(), ")");
  }

  // From an opening bracket to its partner.
  std::string bracketed() {
    std::string written = take();
    const std::string_view close = written == "(" ? ")" : "]";
    if (ahead() != close) written += conditional();
    while (ahead() == ",") {
      written += take();
      written += conditional();
    }
    return written + expect(close);
  }

  std::string postfix() {
    const bool simple = is_identifier(ahead()) || is_number(ahead()) || is_character(ahead());
    if (!simple && ahead() != "(") unexpected();
    std::string written = simple ? take() : bracketed();
    while (is_one_of(ahead(), {"(", "[", "."})) {
      if (ahead() == ".") {
        written += take();
        written += take();
      } else {
        written += bracketed();
      }
    }
    return written;
  }

  std::string_view text_;
  std::span<const std::string> rest_;
};
// NOLINTEND(misc-no-recursion)

/// A cast to an integer type, from its opening parenthesis on.
struct IntegerCast {
  std::string type;  ///< By the dialect's name.
  std::size_t pieces = 0;
};

std::optional<IntegerCast> integer_cast_at(std::span<const std::string> rest) {
  if (rest.size() < 4 || rest[0] != "(") return std::nullopt;
  if (rest[2] == ")" &&
      is_one_of(rest[1], {"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"})) {
    return IntegerCast{rest[1], 3};
  }
  const auto end = std::find_if_not(rest.begin() + 1, rest.end(), [](const std::string& word) {
    return is_one_of(word, {"signed", "unsigned", "char", "short", "int", "long"});
  });
  if (end == rest.begin() + 1 || end == rest.end() || *end != ")") return std::nullopt;
  const auto has = [&](std::string_view word) { return std::find(rest.begin(), end, word) != end; };
  std::string_view bits = has("long") ? "64" : "32";
  if (has("char") || has("short")) bits = has("char") ? "8" : "16";
  return IntegerCast{cat(has("unsigned") ? "u" : "i", bits),
                     static_cast<std::size_t>(end - rest.begin()) + 1};
}

// How many pieces of `rest` a cast before it applies to, if that can be told. Brackets are known to
// match.
std::optional<std::size_t> operand_length(std::span<const std::string> rest) {
  std::size_t at = 0;
  const auto is_at = [&](std::initializer_list<std::string_view> choices) {
    return at < rest.size() && is_one_of(rest[at], choices);
  };
  const auto skip_brackets = [&] {
    std::size_t depth = 0;
    do {  // NOLINT(cppcoreguidelines-avoid-do-while)
      if (is_at({"(", "["})) ++depth;
      if (is_at({")", "]"})) --depth;
    } while (++at < rest.size() && depth != 0);
  };
  for (;;) {
    if (is_at({"-", "+", "!", "~", "*", "&", "sizeof"})) {
      ++at;
    } else if (starts_with_cast(rest.subspan(at))) {
      skip_brackets();
    } else {
      break;
    }
  }
  // `(word) - x` is a difference or, if the word is a typedef, another cast. Operands are no types.
  if (at + 3 < rest.size() && rest[at] == "(" && is_identifier(rest[at + 1]) &&
      !rest[at + 1].starts_with("bf_") && rest[at + 2] == ")" &&
      is_one_of(rest[at + 3], {"-", "+", "!", "~", "*", "&"})) {
    return std::nullopt;
  }
  if (at < rest.size() && !is_at({"(", ")", "]"})) ++at;
  while (is_at({"(", "[", "."})) {
    if (is_at({"."})) {
      at = std::min(at + 2, rest.size());
    } else {
      skip_brackets();
    }
  }
  return at;
}

void check_pieces(std::string_view text, std::span<const std::string> pieces) {
  if (pieces.empty()) refuse_text(text, "is empty");
  if (pieces.size() > max_pieces) {
    throw InvalidArgument{cat("the expression has ", pieces.size(), " tokens, but may have ",
                              max_pieces, "; move some of it to a function in its definitions")};
  }
  std::string closers;
  for (const std::string& piece : pieces) {
    if (is_one_of(piece, {"(", "["})) {
      closers += piece == "(" ? ')' : ']';
    } else if (is_one_of(piece, {")", "]"})) {
      if (!closers.ends_with(piece)) refuse_text(text, "has a `", piece, "` that closes nothing");
      closers.pop_back();
    } else if (!is_identifier(piece) && !is_number(piece) && !is_character(piece) &&
               precedence(piece) == 0 && !is_one_of(piece, {"!", "~", "?", ":", ",", "."})) {
      refuse_text(text, "holds `", piece,
                  "`; statements and assignments belong in a function in its definitions");
    }
  }
  if (!closers.empty()) refuse_text(text, "lacks a `", closers.substr(closers.size() - 1), "`");
}

}  // namespace

ExpressionText::ExpressionText(std::string_view text) : text_{text} {
  // The last word is lost if a comment is left open, and would swallow the text that follows.
  const std::string closed = cat(text, "\n\nend");
  std::vector<Token> tokens = tokenize(closed);
  if (tokens.empty() || tokens.back().text.data() < closed.data() + text.size()) {
    refuse_text(text, "leaves a comment open");
  }
  tokens.pop_back();

  const char* end = nullptr;
  for (const Token& token : tokens) {
    if (token.text.data() == end && continues(pieces_.back(), token.text)) {
      pieces_.back() += token.text;
    } else {
      pieces_.emplace_back(token.text);
    }
    end = token.text.data() + token.text.size();
  }
  check_pieces(text, pieces_);
}

bool ExpressionText::is_name(std::size_t at) const {
  return is_identifier(pieces_[at]) && (at == 0 || pieces_[at - 1] != ".");
}

std::vector<std::string> ExpressionText::names() const {
  std::vector<std::string> found;
  for (std::size_t at = 0; at < pieces_.size(); ++at) {
    if (is_name(at)) found.push_back(pieces_[at]);
  }
  return found;
}

void ExpressionText::rename(std::string_view from, const std::string& to) {
  for (std::size_t at = 0; at < pieces_.size(); ++at) {
    if (is_name(at) && pieces_[at] == from) pieces_[at] = to;
  }
}

std::vector<std::string> ExpressionText::saturate_casts() {
  std::vector<std::string> types;
  for (std::size_t at = 0; at < pieces_.size(); ++at) {
    const std::span<const std::string> rest = std::span{pieces_}.subspan(at);
    const std::optional<IntegerCast> cast = integer_cast_at(rest);
    // After a name, as in `sizeof(i32)`, it is no cast.
    if (!cast || (at != 0 && is_identifier(pieces_[at - 1]))) continue;
    const std::optional<std::size_t> operand = operand_length(rest.subspan(cast->pieces));
    if (!operand) continue;
    const auto place = [&](std::size_t offset) {
      return pieces_.begin() + static_cast<std::ptrdiff_t>(at + offset);
    };
    pieces_.insert(place(cast->pieces + *operand), ")");
    pieces_.erase(place(2), place(cast->pieces));
    *place(0) = cat("bf_to_", cast->type);
    *place(1) = "(";
    types.push_back(cast->type);
    ++at;
  }
  return types;
}

std::string ExpressionText::plain() const {
  std::string line;
  for (const std::string& piece : pieces_) line += cat(line.empty() ? "" : " ", piece);
  return line;
}

std::string ExpressionText::with_calls() const { return CallWriter{text_, pieces_}.whole(); }

}  // namespace bifold::detail
