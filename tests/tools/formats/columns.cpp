#include "columns.hpp"

#include <string>
#include <vector>

#include "files.hpp"

namespace {

/// The headings as name[unit], and then the numbers of all columns but a note.
std::string columns_in(std::string_view text) {
  std::ostringstream found;
  const auto choose = [&](const std::vector<formats::Heading>& headings) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      found << headings[i].name << '[' << headings[i].unit << "] ";
      if (headings[i].name != "note") chosen.push_back(i);
    }
    return chosen;
  };
  formats::read_columns(file_with("columns.csv", text), choose, [&](auto row, std::size_t) {
    for (const double number : row) found << number << ' ';
  });
  return found.str();
}

TEST_CASE("columns keep their names and units in each form that people save") {
  for (const std::string_view text : {
           "time (s),x (mm)\n0,0.5\n1,2\n",
           "\xEF\xBB\xBF\"time [s]\";\"x [mm]\"\r\n0;0,5\r\n1;2\r\n;\r\n",
           "Run 12 of 20\n\ntime (s)   x (mm)\n0   0.5\n1   2",
           "# time (s)\tx (mm)\n0\t0.5\n# halfway\n1\t2\n",
           "time,x\ns,mm\n0,0.5\n1,2\n",
           "time x\n[s] [mm]\n0 5D-1\n1 2\n",
       }) {
    INFO(text);
    CHECK_EQ(columns_in(text), "time[s] x[mm] 0 0.5 1 2 ");
  }
  CHECK_EQ(columns_in(in_utf16("0 0.5\r\n1 2\r\n")), "[] [] 0 0.5 1 2 ");
  CHECK_EQ(columns_in("t,x,note\n0,0.5,\n1,2,at the end\n"), "t[] x[] note[] 0 0.5 1 2 ");
}

TEST_CASE("a row of columns that is broken is refused with its line, even if it is the first") {
  check_refused([] { return columns_in("t,x\n0,#N/A\n1,2\n"); }, "columns.csv:2: ");
  for (const char* const first : {"O", "n/a", "", "#DIV/0!"}) {
    check_refused([&] { return columns_in("#t;x\n" + std::string{first} + "\t0\n1\t2\n"); },
                  "columns.csv:2: ");
  }
  check_refused([] { return columns_in("t,x\n0,1\n1,2,3\n"); }, "columns.csv:3: expected 2 cells");
  check_refused([] { return columns_in("t,x\n"); }, "expected rows");
}

}  // namespace
