#include "hal/compiler/translator/lexer.hpp"

#include <doctest/doctest.h>

#include <string>

namespace bifold::detail {
namespace {

template <class Show>
std::string each_token(std::string_view text, const Show& show) {
  std::string shown;
  for (const Token& token : tokenize(text))
    shown.append(shown.empty() ? "" : "|").append(show(token));
  return shown;
}

std::string texts(std::string_view text) {
  return each_token(text, [](const Token& token) { return token.text; });
}

std::string lines(std::string_view text) {
  return each_token(text, [](const Token& token) { return std::to_string(token.line); });
}

std::string kinds(std::string_view text) {
  return each_token(text, [](const Token& token) {
    if (token.kind == Token::Kind::identifier) return "name";
    if (token.kind == Token::Kind::number) return "number";
    return token.kind == Token::Kind::directive ? "directive" : "other";
  });
}

TEST_CASE("words stay whole and punctuation splits") {
  CHECK_EQ(texts(" f32*\t_x1[0x1f];"), "f32|*|_x1|[|0x1f|]|;");
  CHECK_EQ(kinds("x 1x _ +"), "name|number|name|other");
  CHECK_EQ(texts("a.b+.5e-3f-1.0L"), "a|.|b|+|.5e-3f|-|1.0L");
  CHECK(tokenize("").empty());
}

TEST_CASE("comments are dropped and separate their neighbours") {
  CHECK_EQ(texts("a/* b */c // d\ne"), "a|c|e");
  CHECK_EQ(texts("a /*/ b */ c"), "a|c");
  CHECK_EQ(texts("a // /* \n b */"), "a|b|*|/");
  CHECK_EQ(texts("a /* never closed"), "a");
}

TEST_CASE("a backslash continues a line comment even with blanks after it") {
  CHECK_EQ(texts("// a \\\n b\nc"), "c");
  CHECK_EQ(texts("// a \\ \t\r\n b\nc"), "c");
  CHECK_EQ(texts("// a \\ b\nc"), "c");
}

TEST_CASE("a literal is one token whatever it holds") {
  CHECK_EQ(texts(R"(a "b // \" c" d)"), R"(a|"b // \" c"|d)");
  CHECK_EQ(texts(R"('"' '\'' "\\" x)"), R"('"'|'\''|"\\"|x)");
}

TEST_CASE("an unclosed literal ends with its line") {
  CHECK_EQ(texts("don't go\nx"), "don|'t go|x");
}

TEST_CASE("a directive runs to the end of its logical line") {
  CHECK_EQ(texts("#define A \\\n 1\nx"), "#define A \\\n 1|x");
  CHECK_EQ(texts("#if A /* \n */ && B\r\nx"), "#if A /* \n */ && B|x");
  CHECK_EQ(texts("#include \"a/*b\"\nx"), "#include \"a/*b\"|x");
}

TEST_CASE("only the first token of a line starts a directive") {
  CHECK_EQ(kinds(" /* c */ # if"), "directive");
  CHECK_EQ(kinds("a # if"), "name|other|name");
  CHECK_EQ(kinds("a \\\n# if"), "name|other|name");
}

TEST_CASE("lines are counted with any line ending") {
  CHECK_EQ(lines("a\nb\r\nc\rd /*\n\n*/ e \\\n f"), "1|2|3|4|6|7");
  CHECK_EQ(lines("#define A \\\r\n 1\nx"), "1|3");
  CHECK_EQ(count_lines("\n\r\n\r\r\n"), 4);
  CHECK_EQ(count_lines("a"), 0);
}

TEST_CASE("an identifier is a whole word that starts with no digit") {
  for (const char* text : {"a", "_", "Ab_9"}) CHECK_MESSAGE(is_identifier(text), text);
  for (const char* text : {"", "9a", "a b", "a-", "\xc3\xa9"})
    CHECK_MESSAGE(!is_identifier(text), text);
}

bool splits_in_order(std::string_view text) {
  std::size_t end = 0;
  for (const Token& token : tokenize(text)) {
    const auto begin = static_cast<std::size_t>(token.text.data() - text.data());
    if (token.text.empty() || begin < end) return false;
    if (token.line != 1 + count_lines(text.substr(0, begin))) return false;
    end = begin + token.text.size();
  }
  return end <= text.size();
}

TEST_CASE("every short text of awkward bytes splits in order with the right lines") {
  constexpr std::string_view bytes{"/*\\\"#\r\n a\0\xff", 11};
  for (std::size_t code = 0; code < std::size_t{11} * 11 * 11 * 11 * 11; ++code) {
    std::string text;
    for (std::size_t rest = code; text.size() < 5; rest /= 11) text += bytes[rest % 11];
    if (!splits_in_order(text)) FAIL("text number ", code, ": ", text);
  }
}

}  // namespace
}  // namespace bifold::detail
