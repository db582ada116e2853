// What the compilers say of a user's text.
#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/diagnostics");

std::string error_for(std::string_view text) {
  return message_of<bf::BuildError>([&] { const bf::Program program{device(), {"a.k", text}}; });
}

void check_error(std::string_view text, std::string_view part) {
  const std::string message = error_for(text);
  CHECK_MESSAGE(contains(message, part), message);
  CHECK_MESSAGE(!contains(message, "bf_"), message);
}

TEST_CASE("a warning that means a wrong result is an error") {
  for (const std::string_view mistake : {
           "DEVICE i32 at(GLOBAL const i32* p) { return *p; }\n"
           "KERNEL void k(GLOBAL f32* x) { *x = at(x); }",
           "DEVICE i32 at(GLOBAL const i32* p) { return *p; }\n"
           "KERNEL void k(GLOBAL u32* x) { *x = at(x); }",
           "\nDEVICE i32 sign_of(i32 x) { if (x < 0) return -1; }",
           "\nDEVICE i32 nothing(i32 x) { return; }",
           "\nDEVICE i32* dangling(void) { i32 x = 1; return &x; }",
           "\nKERNEL void k(GLOBAL i32* x) { i32 sum; *x = sum + 1; }",
           "\nKERNEL void k(GLOBAL u64* x) { x[0] = x + 1; }",
       }) {
    check_error(mistake, "\na.k:2:");
  }
}

TEST_CASE("a warning that means a wrong result is an error in an expression's definitions") {
  bf::Queue queue{device()};
  bf::Buffer<i32> out{queue, 1};
  CHECK_REFUSED(
      bf::BuildError, "own.k:1:",
      bf::transform(queue, {"f(1)", {}, {"own.k", "DEVICE i32 f(i32 x) { if (x) return 1; }"}},
                    out));
}

TEST_CASE("a call that fits no overload is explained at its column") {
  check_error("KERNEL void k(GLOBAL f32* x, u64 n) { atomic_add(x, 1.0f); }",
              "\na.k:1:39: error: atomic_add takes a GLOBAL or LOCAL pointer to i32, u32, i64 or "
              "u64, and values of that same type; there are no floating-point atomics\n"
              "  KERNEL void k(GLOBAL f32* x, u64 n) { atomic_add(x, 1.0f); }\n"
              "                                        ^");
  check_error("KERNEL void k(GLOBAL u64* x) {\r\n\t*x = 1ULL + max(*x, 0);\r\n}",
              "\na.k:2:14: error: max takes numbers that all have one type");
  check_error("DEVICE f32 step(f32 x) { return popcount(x); }",
              "\na.k:1:33: error: popcount takes");
}

TEST_CASE("a call of max with an f64 and an integer is explained") {
  check_error("KERNEL void k(GLOBAL f64* x) { *x = max(*x, 0); }",
              "\na.k:1:37: error: max takes numbers that all have one type; convert those that "
              "differ, as in max(x, (f64)0)");
}

TEST_CASE("an error about a function with a built-in's name uses that name") {
  check_error("DEVICE f32 step(f32 x) { return x; }\nDEVICE f32 step(f32 x) { return x; }", "step");
}

TEST_CASE("a program gives the warnings about its own files alone") {
  const bf::ProgramOptions options{
      .includes = {{"own.h", "DEVICE i32 one(void) {\n  i32 idle;\n  return 1;\n}"}}};
  const bf::Program program{device(),
                            {"a.k",
                             "#include \"own.h\"\n"
                             "KERNEL void set(GLOBAL i32* out) { f32 spare; *out = one(); }"},
                            options};
  std::vector<std::string> warnings = program.warnings();
  std::ranges::sort(warnings);
  REQUIRE_EQ(warnings.size(), 2);
  CHECK_MESSAGE(warnings[0].starts_with("a.k:2:40: "), warnings[0]);
  CHECK(contains(warnings[0], "spare"));
  CHECK_MESSAGE(warnings[1].starts_with("own.h:2:7: "), warnings[1]);
  CHECK_EQ(bf::Program::from_binary(device(), program.binary()).warnings().size(), 2);
  CHECK_EQ(result_of(program), 1);
}

TEST_CASE("a sound program has no warnings whatever it includes or leaves unused") {
  const bf::Program program{device(), R"(
    #include <bifold/bvh.kernel>
    #include <bifold/bvh_nearest.kernel>
    #include <bifold/complex.kernel>
    #include <bifold/image.kernel>
    #include <bifold/neighbor_grids.kernel>
    #include <bifold/neighbors.kernel>
    #include <bifold/random.kernel>
    DEVICE i32 unused(i32 x) { return x; }
    KERNEL void k(GLOBAL f32* RESTRICT x, LOCAL_PTR u32* own, f32x4 v, Length n, Bvh tree, Fault f) {}
    KERNEL void walk(GLOBAL u32* x, Bvh tree, NeighborGrid grid) {
      GRID_FOR_NEIGHBORS(other, grid, grid_point(grid, 0)) { *x += other.index; }
      BVH_FOR_OVERLAPS(primitive, tree, bvh_bounds(tree)) { *x += primitive; }
      BVH_FOR_NEAREST(near, tree, grid_point(grid, 0), 4, INFINITY) { *x += near.index; }
    })"};
  for (const std::string& warning : program.warnings()) FAIL_CHECK(warning);
  CHECK(program.warnings().empty());
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
