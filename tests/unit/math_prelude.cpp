#include "hal/compiler/translator/math_prelude.hpp"

#include <doctest/doctest.h>

#include <string>

#include "hal/compiler/translator/translate.hpp"
#include "hal/support/kernel_files.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::string_view include = "#include <bifold/math.kernel>\n";

bool defines(const MathPrelude& prelude, std::string_view name) {
  return prelude.text.find(cat("_FORMS(", math_prefix, name, ",")) != std::string::npos;
}

MathPrelude prelude_for(std::string_view text, Arithmetic arithmetic, bool as_written) {
  // A name like those of Bifold's includes does not make a text one of them.
  const Translation translation =
      translate({"bifold/main.kernel", text}, {.dialect_includes = dialect_includes()});
  return math_prelude(translation.math, arithmetic, as_written);
}

MathPrelude strict_prelude(std::string_view text) {
  return prelude_for(text, Arithmetic::strict, false);
}

TEST_CASE("a text that names no function gets no prelude") {
  CHECK_EQ(strict_prelude(cat(include,
                              "// exp(x)\n#define JOIN(a, b) a##b\n"
                              "f32 r = sqrt(min(f, x)) + g(e, x, p), exponent = \"sin\"[0];"))
               .text,
           "");
}

TEST_CASE("Bifold's includes bring no function") {
  CHECK_EQ(strict_prelude("#include <bifold/random.kernel>\n#include "
                          "<bifold/linalg.kernel>\n#include <bifold/bvh.kernel>")
               .text,
           "");
}

TEST_CASE("a text gets the functions that it names, and no others") {
  const MathPrelude prelude = strict_prelude("#define F pow\ny = sin(x);");
  CHECK(defines(prelude, "pow"));
  CHECK(defines(prelude, "sin"));
  CHECK_FALSE(defines(prelude, "exp"));
  CHECK_EQ(prelude.text.find("bf_atan"), std::string::npos);
}

TEST_CASE("a name that is pasted together counts") {
  const MathPrelude prelude =
      strict_prelude(cat(include, "#define CALL(f, n) strict_##f##n(x)\nCALL(log, 10)"));
  CHECK(defines(prelude, "strict_log10"));
  CHECK_FALSE(defines(prelude, "strict_log2"));
}

TEST_CASE("the strict names need their include, and the plain ones strict arithmetic") {
  CHECK_FALSE(defines(strict_prelude("strict_exp(x)"), "strict_exp"));
  CHECK_EQ(prelude_for(cat(include, "exp(x)"), Arithmetic::fast, false).text, "");
  const MathPrelude both = prelude_for(cat(include, "exp(strict_exp(x))"), Arithmetic::fast, false);
  CHECK(both.has_strict_names);
  CHECK_FALSE(defines(both, "exp"));
}

TEST_CASE("a text that is taken as written gets only the names of the first release") {
  const MathPrelude prelude =
      prelude_for(cat(include, "strict_tan(strict_exp(sin(x)))"), Arithmetic::strict, true);
  CHECK(defines(prelude, "strict_exp"));
  CHECK_FALSE(defines(prelude, "strict_tan"));
  CHECK_FALSE(defines(prelude, "sin"));
}

}  // namespace
}  // namespace bifold::detail
