#include <variant>

#include "features.hpp"
#include "files.hpp"

namespace {

formats::Features features_in(std::string_view text) {
  return formats::read_features(file_with("d.svm", text));
}

TEST_CASE("padded values, a line of counts and UTF-16 give the same sparse rows") {
  const std::string plain = "0 3:1 8:0.25\n1,2 9:-2\n";
  for (const std::string& text : {plain, in_utf16(plain), "2 10 3\n" + plain,
                                  std::string{"0   3: 1.00   8:  .25\n1 qid: 4 9:\t-2\n"}}) {
    INFO(text);
    const auto rows = std::get<formats::SparseFeatures>(features_in(text));
    CHECK(rows.offsets == std::vector<std::uint64_t>{0, 2, 3});
    CHECK(rows.columns == std::vector<std::uint32_t>{3, 8, 9});
    CHECK(rows.values == std::vector<float>{1, 0.25F, -2});
  }
}

TEST_CASE("label:weight is refused where the line shows it") {
  for (const char* text : {"0:1 2:1\n2:0.5 1:1 3:1\n", "0 2:1\n1:0.5 qid:3 4:1\n"})
    check_refused([&] { return features_in(text); }, "d.svm:2: the line seems to start with label");
  CHECK_NOTHROW(features_in("2:0.5 1:1 3:1\n1:1 3:1 2:1\n"));
}

TEST_CASE("a line of counts must be true") {
  check_refused([] { return features_in("3 10 3\n0 3:1\n1 9:1\n"); },
                "d.svm: the first line claims 3 rows, but the file holds 2");
}

}  // namespace
