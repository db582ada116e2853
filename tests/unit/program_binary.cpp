#include "hal/compiler/program_binary.hpp"

#include <bifold/error.hpp>

#include <doctest/doctest.h>

#include <string>

namespace bifold::detail {
namespace {

using namespace std::string_view_literals;

// Never change this: users have stored such files.
constexpr std::string_view format_1 =
    "bifold program 1\n"
    "\6\0\0\0\0\0\0\0device\4\0\0\0\0\0\0\0CUDA\5\0\0\0\0\0\0\0A GPU"
    "\6\0\0\0\0\0\0\0source\3\0\0\0\0\0\0\0a.k\4\0\0\0\0\0\0\0text"
    "\7\0\0\0\0\0\0\0options\4\0\0\0\0\0\0\0fast\7\0\0\0\0\0\0\0dialect"
    "\6\0\0\0\0\0\0\0define\1\0\0\0\0\0\0\0N\1\0\0\0\0\0\0\0"
    "2"
    "\7\0\0\0\0\0\0\0include\3\0\0\0\0\0\0\0b.h\4\0\0\0\0\0\0\0more"
    "\5\0\0\0\0\0\0\0image\1\0\0\0\0\0\0\0"
    "7\4\0\0\0\0\0\0\0code"
    "\x9d\x05\xb2\x26\xb9\xe7\xa2\x01"sv;

TEST_CASE("a binary of format 1 opens whole") {
  const ProgramOrigin origin = decode_program(format_1);
  CHECK(origin.backend == "CUDA");
  CHECK(origin.device == "A GPU");
  CHECK(origin.source.name == "a.k");
  CHECK(origin.source.text == "text");
  CHECK(origin.options.arithmetic == Arithmetic::fast);
  CHECK(origin.options.language == Language::dialect);
  CHECK(origin.options.defines.at(0).value == "2");
  CHECK(origin.options.includes.at(0).text == "more");
  CHECK(origin.prebuilt.image == "code");
  CHECK(encode_program(origin) == format_1);
}

TEST_CASE("a binary that is cut or changed anywhere is refused") {
  for (std::size_t at = 0; at < format_1.size(); ++at) {
    std::string changed{format_1};
    ++changed[at];
    CHECK_THROWS_AS(decode_program(changed), InvalidArgument);
    CHECK_THROWS_AS(decode_program(format_1.substr(0, at)), InvalidArgument);
  }
}

}  // namespace
}  // namespace bifold::detail
