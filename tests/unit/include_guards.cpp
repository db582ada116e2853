#include <bifold/error.hpp>

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <vector>

#include "hal/compiler/translator/translate.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

std::string guarded(std::string_view macro, std::string_view body) {
  return cat("#ifndef ", macro, "\n#define ", macro, "\n", body, "\n#endif\n");
}

std::size_t copies_of(std::string_view word, std::string_view text,
                      const std::vector<Source>& includes,
                      const std::vector<Define>& defines = {}) {
  const std::string whole = translate({"main", text}, {defines, includes}).text;
  std::size_t count = 0;
  for (std::size_t at = whole.find(word); at != std::string::npos; at = whole.find(word, at + 1)) {
    ++count;
  }
  return count;
}

/// Files 0 to `count` - 1, each of which includes the two before it as `including` writes that.
std::vector<Source> chain(std::size_t count,
                          const std::function<std::string(std::size_t)>& including) {
  std::vector<Source> files{{"0", guarded("G0", "leaf")}, {"1", guarded("G1", including(0))}};
  while (files.size() < count) {
    const std::size_t own = files.size();
    files.push_back({cat(own), guarded(cat("G", own), including(own - 1) + including(own - 2))});
  }
  return files;
}

std::string include_of(std::size_t file) { return cat("#include \"", file, "\"\n"); }

TEST_CASE("guarded files that include each other are each expanded once") {
  CHECK_EQ(copies_of("leaf", include_of(199), chain(200, include_of)), 1);
  const auto guarded_outside_too = [](std::size_t file) {
    return cat("#ifndef G", file, "\n", include_of(file), "#endif\n");
  };
  CHECK_EQ(copies_of("leaf", include_of(199), chain(200, guarded_outside_too)), 1);
  CHECK_EQ(copies_of("leaf", "#include <a>\n#include <a>",
                     {{"a", "// A\n#if !defined(A)\n#define A\nleaf\n#endif // A\n"}}),
           1);
}

TEST_CASE("a file is expanded again wherever the compiler may not have read it") {
  const std::vector<Source> files{{"a", guarded("A", "leaf")},
                                  {"outer", guarded("OUTER", "#include <a>")},
                                  {"twin", guarded("OUTER", "")}};
  CHECK_EQ(copies_of("leaf", "#if X\n#include <a>\n#include <a>\n#endif\n#include <a>", files), 2);
  CHECK_EQ(copies_of("leaf", "#if X\n#include <a>\n#else\n#include <a>\n#endif", files), 2);
  CHECK_EQ(copies_of("leaf", "#include <a>\n#if X\n#include <a>\n#endif", files), 1);
  CHECK_EQ(copies_of("leaf", "#include <a>\n#undef A\n#include <a>", files), 2);
  CHECK_EQ(copies_of("leaf", "#include <outer>\n#include <a>", files), 1);
  CHECK_EQ(copies_of("leaf", "#include <outer>\n#undef A\n#include <outer>\n#include <a>", files),
           3);
  CHECK_EQ(copies_of("leaf", "#include <outer>\n#include <a>", files, {{"OUTER"}}), 2);
  CHECK_EQ(copies_of("leaf", "#define OUTER\n#include <outer>\n#include <a>", files), 2);
  CHECK_EQ(copies_of("leaf", "#include <twin>\n#include <outer>\n#include <a>", files), 2);
}

TEST_CASE("a file with no whole guard is expanded each time") {
  for (const char* text :
       {"leaf", "#ifndef A\n#define A\n#endif\nleaf", "#ifndef A\n#define B\nleaf\n#endif",
        "#ifndef A\n#define A\n#else\nleaf\n#endif",
        "#ifndef A\n#define A\nleaf\n#undef A\n#endif"}) {
    CHECK_EQ(copies_of("leaf", "#include <a>\n#include <a>", {{"a", text}}), 2);
  }
}

TEST_CASE("includes that no guard can bound are refused") {
  const auto conditionally = [](std::size_t file) {
    return cat("#if X\n", include_of(file), "#endif\n//", std::string(5000, '-'), "\n");
  };
  CHECK_THROWS_WITH_AS(copies_of("leaf", include_of(99), chain(100, conditionally)),
                       doctest::Contains{"included again add up to over 16 MiB"}, BuildError);
}

}  // namespace
}  // namespace bifold::detail
