#include "backends/cuda/nvrtc.hpp"
#include "compile.hpp"
#include "hal/compiler/assemble.hpp"
#include "hal/compiler/assertions.hpp"
#include "hal/launch/debug_programs.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the digest and the guards compile") {
  check_compiles(DigestVariant::spec(), {"digest"});
  check_compiles(GuardsVariant::spec(), {"check_guard", "write_back"});
}

TEST_CASE("assertions and printf compile, with and without the switch") {
  const Source source{"asserts", R"(
    #include <bifold/debug.kernel>
    #define APPLY(f, x) f(x)
    #define DEFINE(name) DEVICE void name(u32 x) { ASSERT(x % 2); }
    DEFINE(odd)
    DEVICE f32 step(f32 x) { ASSERT(x > 0); return x; }
    KERNEL void use(GLOBAL f32* x) {
      ASSERT(x);
      odd(3);
      printf("%lu %g\n", global_id(0), APPLY(step, *x));
    })"};
  check_compiles({source}, {"use"});
  const backend::Description gpu{.info = {.name = "", .platform = "", .fp64 = true}};
  const AssertingText live =
      with_live_assertions(assemble(gpu, source, {}).text, true).value_or(AssertingText{});
  CHECK_EQ(live.assertions.kernels.size(), 1);
  CHECK_NOTHROW(backend::compile_image(live.text, 90, {.checking = backend::Checking::errors}));
}

}  // namespace
}  // namespace bifold::detail
