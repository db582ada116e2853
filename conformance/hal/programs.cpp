#include <clocale>
#include <cstdlib>
#include <locale>

#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/programs");

std::string build_error(const bf::Source& source, const bf::ProgramOptions& options = {}) {
  return message_of<bf::BuildError>([&] { const bf::Program program{device(), source, options}; });
}

bool names_the_line(const std::string& log, const std::string& file, int line) {
  return contains(log, file + ":" + std::to_string(line) + ":");
}

TEST_CASE("a signature that differs from the kernel's is refused") {
  const bf::Program program{device(), R"(
    typedef f32 Real;
    #define INDEX u64
    typedef struct { u32 a, b; } Pair;
    KERNEL void k(GLOBAL const Real* in, GLOBAL Pair* out, INDEX n, f32x2 v) {})"};
  using In = bf::Span<const f32>;
  struct Pair {
    u32 a, b;
  };
  struct alignas(8) Aligned {
    u32 a, b;
  };
  using Out = bf::Span<Pair>;
  CHECK_NOTHROW(static_cast<void>(program.kernel<In, Out, u64, bf::f32x2>("k")));
  CHECK_NOTHROW(
      static_cast<void>(program.kernel<bf::Span<f32>, Out, unsigned long long, bf::f32x2>("k")));

  using Refused = bf::InvalidArgument;
  CHECK_REFUSED(Refused, "k takes 4 parameters, but the C++ signature has 3",
                program.kernel<In, Out, u64>("k"));
  CHECK_REFUSED(Refused,
                "parameter 1 of k, `GLOBAL const Real* in`, takes Span<const f32>, but the C++ "
                "signature has Span<const i32>",
                program.kernel<bf::Span<const i32>, Out, u64, bf::f32x2>("k"));
  CHECK_REFUSED(Refused, "parameter 1", program.kernel<u64, Out, u64, bf::f32x2>("k"));
  CHECK_REFUSED(Refused, "parameter 2",
                program.kernel<In, bf::Span<const Pair>, u64, bf::f32x2>("k"));
  CHECK_REFUSED(Refused, "8 bytes aligned to 4",
                program.kernel<In, bf::Span<Aligned>, u64, bf::f32x2>("k"));
  CHECK_REFUSED(Refused, "takes u64, but the C++ signature has u32",
                program.kernel<In, Out, u32, bf::f32x2>("k"));
  CHECK_REFUSED(Refused, "has i64", program.kernel<In, Out, i64, bf::f32x2>("k"));
  CHECK_REFUSED(Refused, "takes f32x2", program.kernel<In, Out, u64, bf::u32x2>("k"));
  CHECK_REFUSED(Refused, "has no kernel named \"j\"; it has k", program.kernel<>("j"));
}

TEST_CASE("the kernel that the preprocessor keeps is the one checked") {
  constexpr std::string_view text = R"(
    // KERNEL void set(commented out) {
    #if WIDE
    KERNEL void set(GLOBAL i64* out, i32 extra) { *out = extra; }
    KERNEL void only_wide(void) {}
    #else
    KERNEL /* ( */ void
    set(GLOBAL i32* /* , */ out) { *out = '{' - '{' + VALUE; }
    #endif)";
  const bf::Program narrow{device(), text, {.defines = {{"WIDE", "0"}, {"VALUE", "6 * 7"}}}};
  CHECK_EQ(result_of(narrow), 42);
  CHECK_REFUSED(bf::InvalidArgument, "no kernel named", narrow.kernel<>("only_wide"));
  const bf::Program wide{device(), text, {.defines = {{"WIDE"}}}};
  CHECK_NOTHROW(static_cast<void>(wide.kernel<bf::Span<i64>, i32>("set")));
}

TEST_CASE("a kernel in an included file gets its offsets") {
  const bf::ProgramOptions options{
      .includes = {
          {"outer.h",
           "#include <dir/inner.h>\r\nKERNEL void set(GLOBAL i32* out) { *out = SEVEN; }"},
          {"dir/inner.h", "\xEF\xBB\xBF#include \"outer.h\"\n#define SEVEN 7 // the end"}}};
  CHECK_EQ(
      result_of({device(), "#include \"outer.h\"\n#if 0\n#include \"absent.h\"\n#endif", options}),
      7);
  CHECK(names_the_line(build_error({"main.k", "\n#include \"absent.h\"\n"}), "main.k", 2));
}

TEST_CASE("a kernel whose pointers are hidden is refused") {
  const auto refused = [](std::string_view text, std::string_view cause) {
    const std::string log = build_error({"hidden.k", text});
    CHECK_MESSAGE(contains(log, cause), log);
  };
  refused("#define MAKE(n) KERNEL void n(GLOBAL i32* x) {}\nMAKE(set)",
          "hidden.k:1: a macro cannot");
  refused("#define ALL GLOBAL i32* x\nKERNEL void set(ALL) {}",
          "hidden.k:2: cannot read the parameter");
  refused("#define OUT GLOBAL i32\nKERNEL void set(OUT* x) {}", "must be declared GLOBAL");
  refused("KERNEL void set(GLOBAL i32 x[]) {}", "cannot read the parameter");
  refused("KERNEL void set(i32 a\n#if 1\n, GLOBAL i32* x\n#endif\n) {}", "hidden.k:2: a directive");
  refused("#define TWO a, GLOBAL i32* b\nKERNEL void set(i32 TWO) {}", "hidden.k");

  const bf::Program by_typedef{device(), "typedef GLOBAL i32* P; KERNEL void set(P x) {}"};
  CHECK_REFUSED(bf::InvalidArgument, "hidden pointer", by_typedef.kernel<bf::Span<i32>>("set"));
  CHECK_REFUSED(bf::InvalidArgument, "hidden pointer", by_typedef.kernel<u64>("set"));
}

TEST_CASE("a build error names the user's file and line") {
  const bf::ProgramOptions options{
      .includes = {{"good.h", "\n\n\n\n\n"},
                   {"bad.h", "\n\nDEVICE i32 f(void) { return absent; }"}}};
  const std::string log = build_error({"solver.k", R"(#include "good.h"
    #if 0
    #include "good.h"
    #endif
    KERNEL void first(GLOBAL
                      i32* out, Fault fault) {}
    KERNEL void second(GLOBAL i32* out) {
      *out = undeclared_name;
    })"},
                                      options);
  CAPTURE(log);
  CHECK(contains(log, device().info().name));
  CHECK(contains(log, "undeclared_name"));
  CHECK(names_the_line(log, "solver.k", 8));
  CHECK(names_the_line(build_error({"main.k", "#include \"bad.h\""}, options), "bad.h", 3));
  CHECK(contains(build_error({"main.k", "#include <absent.h>"}, options), "absent.h"));
}

TEST_CASE("a source and a fault's message outlive the strings that they were made from") {
  const auto text_for = [](int value) {
    return "KERNEL void set(GLOBAL i32* out) { *out = " + std::to_string(value) + "; }";
  };
  const bf::Source temporary{std::string{"a name too long for a short string"}, text_for(1)};
  std::string reused = text_for(2);
  const bf::ProgramOptions options{.includes = {{.name = "set.h", .text = reused.c_str()}}};
  reused = text_for(3);
  CHECK_EQ(temporary.name, "a name too long for a short string");
  CHECK_EQ(result_of({device(), temporary}), 1);
  CHECK_EQ(result_of({device(), "#include \"set.h\"", options}), 2);

  const bf::Fault fault{reused};
  reused = text_for(4);
  CHECK_EQ(fault.message, text_for(3));
}

TEST_CASE("names and defines stay text") {
  constexpr std::string_view text = "KERNEL void set(GLOBAL i32* out) { *out = 1; }";
  CHECK_EQ(result_of({device(), bf::Source{"a\"\n#error \\", text}}), 1);
  const auto define = [&](const bf::Define& each) {
    return bf::Program{device(), text, {.defines = {each}}};
  };
  CHECK_REFUSED(bf::InvalidArgument, "cannot define", define({"A B", "1"}));
  CHECK_REFUSED(bf::InvalidArgument, "cannot define", define({"", "1"}));
  for (const char* value : {"1\n#error", "1\r#error", "1 /*", "1 \\", "1 \\ "}) {
    CHECK_REFUSED(bf::InvalidArgument, "must end on its own line", define({"A", value}));
  }
  CHECK_REFUSED(bf::BuildError, "source:2: the text holds a NUL",
                bf::Program{device(), std::string_view{"\n\0x", 3}});
}

TEST_CASE("native text gets offsets and checked signatures too") {
  const std::string_view text =
      bf::backend_name() == "CUDA"
          ? "extern \"C\" __global__ void set(int* out) { *out = 5 + threadIdx.x; }"
          : "__kernel void set(__global int* out) { *out = 5 + get_local_id(0); }";
  const bf::Program program{device(), text, {.language = bf::Language::native}};
  CHECK_EQ(result_of(program), 5);
  CHECK_REFUSED(bf::InvalidArgument, "takes Span<i32>", program.kernel<bf::Span<f32>>("set"));
}

TEST_CASE("a kernel may have a built-in's name") {
  const std::array names{"dot", "step", "normalize", "select", "clamp", "sin", "main"};
  std::string text;
  for (const std::string name : names)
    text += "KERNEL void " + name + "(GLOBAL i32* x) { ++*x; }\n";
  const bf::Program program{device(), text};
  bf::Queue queue{device()};
  Fenced<i32> count{queue, {0}};
  for (const char* name : names) {
    program.kernel<bf::Span<i32>>(name)(queue, bf::Range{1}.in_groups_of(1), count.span());
  }
  check_bits(count.read(), {7});
}

TEST_CASE("a kernel's macros and variables do not disturb the dialect") {
  CHECK_EQ(result_of({device(),
                      R"(
    #define DECLARE(T) typedef T Whole; DEVICE Whole twice(Whole a) { return 2 * a; }
    DECLARE(i32)
    KERNEL void set(GLOBAL Whole* out) {
      LOCAL i32 scratch[1];
      const i32 group_size = value, local_index = 1;
      *out = twice(group_sum(group_size, scratch) + group_inclusive_sum(local_index, scratch));
    }
    KERNEL void other(i32 n) {})",
                      {.defines = {{"value", "20"}}}}),
           42);
}

TEST_CASE("[local size] a kernel with more local memory than the device is refused") {
  const std::string count = std::to_string(device().info().local_memory_bytes);
  const auto build = [&] {
    return bf::Program{device(),
                       R"(
      KERNEL void set(GLOBAL i32* out) {
        LOCAL i32 all[COUNT];
        all[out[0]] = out[2];
        group_barrier();
        out[0] = all[out[1]];
      })",
                       {.defines = {{"COUNT", count}}}}
        .kernel<bf::Span<i32>>("set");
  };
  const std::string message = message_of<bf::BuildError>(build);
  const bool explained = contains(message, "local memory") || contains(message, "shared data");
  CHECK_MESSAGE(explained, message);
}

TEST_CASE("a kernel outlives its program") {
  bf::Queue queue{device()};
  bf::Buffer<i32> out{queue, 1};
  bf::Program{device(), "KERNEL void set(GLOBAL i32* out) { *out = 9; }"}.kernel<bf::Span<i32>>(
      "set")(queue, bf::Range{1}.in_groups_of(1), out);
  check_bits(bf::to_host(queue, out), {9});
}

TEST_CASE("a locale with decimal commas and digit grouping changes nothing") {
  struct Continental : std::numpunct<char> {
   protected:
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return '.'; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  struct Restore {
    std::locale previous;
    ~Restore() { std::locale::global(previous); }
  };
  // C's functions follow only a locale with a name, so that one comes from the environment.
  const Restore restore{std::locale::global({std::locale::classic(), new Continental})};
  if (const char* name = std::getenv("BIFOLD_TEST_LOCALE")) {  // NOLINT(concurrency-mt-unsafe)
    REQUIRE(std::setlocale(LC_ALL, name) != nullptr);          // NOLINT(concurrency-mt-unsafe)
    REQUIRE_EQ(std::to_string(0.5).substr(0, 3), "0,5");
  }

  const std::string text =
      std::string(1200, '\n') +
      "#if 1\n#endif\nKERNEL void set(GLOBAL i32* out) { *out = (i32)(2.5f * __LINE__); }";
  CHECK_EQ(result_of({device(), text}), 3007);

  // Values of a size that no other case sorts, so that these kernels are built here.
  bf::Queue queue{device()};
  const std::vector<i32> keys = random_values<i32>(100);
  const auto values = random_values<Record<11>>(keys.size());
  bf::Buffer<Record<11>> moved = bf::to_device(queue, values);
  bf::sort_by_key(queue, bf::to_device(queue, keys), moved);
  check_result(bf::to_host(queue, moved), gathered(values, sorted_order(keys)));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
