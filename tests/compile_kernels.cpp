// Compiles every variant of the library's kernels with NVRTC, which needs no GPU.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <cstdint>

#include "backends/common/scan.hpp"
#include "backends/common/sort.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "hal/assemble.hpp"

namespace {

namespace backend = bifold::backend;
namespace detail = bifold::detail;
using bifold::Op;

constexpr std::size_t small = 100;
constexpr std::size_t large = std::size_t{1} << 31U;

backend::Description gpu(unsigned architecture) {
  return {
      .info = {.name = "", .platform = "", .subgroup_size = 32, .fp64 = true, .atomics64 = true},
      .nvidia_architecture = architecture};
}

void compile(const detail::Recipe& recipe, unsigned architecture = 90) {
  std::string variant{recipe.source.name};
  for (const bifold::Define& define : recipe.options.defines)
    variant += " " + define.name + "=" + define.value;
  INFO(variant, " for sm_", architecture);
  const std::string text = detail::assemble(gpu(architecture), recipe.source, recipe.options).text;
  const std::string image = backend::compile_image(text, architecture, {});
  for (const std::string& kernel : recipe.kernels) {
    CHECK(image.find(".text.bf_kernel_" + kernel) != std::string::npos);
  }
}

template <class T>
backend::ScanJob scan_job(Op op, std::size_t count, bool writes) {
  const detail::Region input{nullptr, 0, count, sizeof(T)};
  return {detail::make_fold<T>(op, {}), true, input, writes ? input : detail::Region{}, {}};
}

void compile_one_pass(const backend::ScanJob& job, unsigned architecture = 90) {
  compile(backend::one_pass_recipe(backend::one_pass_key(job, backend::scan_shape(job))),
          architecture);
}

template <class Key>
backend::SortCall sort_call(std::size_t count, std::size_t value_size) {
  backend::SortCall call{detail::type_of<Key>, {nullptr, 0, count, sizeof(Key)}, {}, false, 0, 8};
  if (value_size != 0) call.values = detail::Region{nullptr, 0, count, value_size};
  return call;
}

void compile_sweep(const backend::SortCall& call, unsigned architecture = 90) {
  compile(backend::sweep_recipe(backend::sweep_key(call, backend::sweep_shape(call))),
          architecture);
}

TEST_CASE("the dialect's includes compile") {
  compile({{"includes", R"(
    #include <bifold/complex.kernel>
    #include <bifold/math.kernel>
    KERNEL void use(GLOBAL c64* z) { *z = divide(*z, (f64)strict_sin((f32)modulus(*z))); })"},
           {},
           {"use"}});
}

TEST_CASE("fills compile for every word size") {
  for (const std::size_t word : {1U, 2U, 4U, 8U, 16U}) compile(detail::fill_recipe({word}));
}

TEST_CASE_TEMPLATE("scans compile", T, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t,
                   float, double) {
  for (const Op op : {Op::sum, Op::min, Op::max}) {
    compile(backend::portable_scan_recipe(backend::fold_key(scan_job<T>(op, small, true).fold)));
    for (const std::size_t count : {small, large}) {
      compile_one_pass(scan_job<T>(op, count, true));
      compile_one_pass(scan_job<T>(op, count, false));
    }
  }
}

TEST_CASE_TEMPLATE("sorts compile", Key, std::uint32_t, std::uint64_t, float, double) {
  for (const std::size_t value_size : {0U, 1U, 4U, 8U, 12U}) {
    compile(backend::portable_sort_recipe(backend::radix_key(sort_call<Key>(small, value_size))));
    compile_sweep(sort_call<Key>(large, value_size));
  }
  compile_sweep(sort_call<Key>(small, 0));
}

TEST_CASE("the tuned kernels compile for older and newer GPUs") {
  for (const unsigned architecture : {75U, 80U, 86U, 100U, 120U}) {
    compile_one_pass(scan_job<double>(Op::sum, large, true), architecture);
    compile_sweep(sort_call<std::uint32_t>(large, 4), architecture);
  }
}

}  // namespace
