// Compiles the kernels for NVIDIA GPUs, and a sample of the others, with NVRTC, which needs no GPU.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <array>
#include <cstdint>

#include "algorithms/distributed/partial_sums.hpp"
#include "algorithms/fluid/solver.hpp"
#include "algorithms/lsh/features.hpp"
#include "algorithms/select/select.hpp"
#include "algorithms/sort/sort.hpp"
#include "algorithms/spatial/bvh/recipes.hpp"
#include "algorithms/spatial/neighbors/cells.hpp"
#include "algorithms/spatial/rows/row_lister.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "hal/compiler/assemble.hpp"
#include "hal/scan/scan.hpp"
#include "hal/support/kernel_files.hpp"

namespace {

namespace backend = bifold::backend;
namespace detail = bifold::detail;
using bifold::Op;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr std::size_t small = 100;
constexpr std::size_t large = std::size_t{1} << 31U;

backend::Description gpu(unsigned architecture) {
  return {
      .info = {.name = "", .platform = "", .subgroup_size = 32, .fp64 = true, .atomics64 = true},
      .nvidia_architecture = architecture};
}

void compile(const detail::ProgramSpec& recipe, unsigned architecture = 90) {
  std::string variant{recipe.source.name};
  for (const bifold::Define& define : recipe.options.defines)
    variant += " " + define.name + "=" + define.value;
  INFO(variant, " for sm_", architecture);
  const std::string text = detail::assemble(gpu(architecture), recipe.source, recipe.options).text;
  const std::string image = backend::compile_image(
      text, architecture,
      {.fast_arithmetic = recipe.options.arithmetic == bifold::Arithmetic::fast});
  // NVRTC gives PTX for a GPU that is newer than itself.
  const std::string entry = image.starts_with("\177ELF") ? ".text.bf_kernel_" : ".entry bf_kernel_";
  for (const std::string& kernel : recipe.kernels) {
    CHECK(image.find(entry + kernel) != std::string::npos);
  }
}

template <class T>
detail::Region span_of(std::size_t count) {
  return {nullptr, 0, count, sizeof(T)};
}

template <class T>
detail::Formula plain() {
  return detail::formula_of(detail::element_of<T>, {span_of<T>(1)});
}

const detail::Formula& heads() {
  static const detail::Formula formula{
      {"key != before"},
      {{"key", detail::Role::vector, detail::element_of<float>},
       {"before", detail::Role::previous, detail::element_of<float>}}};
  return formula;
}

/// A user's operator on a struct of that many bytes.
detail::Fold record_fold(u32 size) {
  detail::Fold fold{{{detail::Kind::record, 1, size, 1}, "Record"}};
  fold.custom = std::make_shared<const detail::Text>(
      detail::Text{"a.bytes[0] < b.bytes[0] ? a : b", "record",
                   "typedef struct { u8 bytes[" + std::to_string(size) + "]; } Record;"});
  return fold;
}

detail::ScanCall scan_call(const detail::Fold& fold, const detail::Formula& input,
                           std::size_t count, bool writes) {
  return {fold, input, {count}, true, {nullptr, 0, writes ? count : 0, fold.type.size}};
}

void compile_one_pass(const detail::ScanCall& call, unsigned architecture = 90) {
  const detail::ProgramSpec recipe =
      call.output.count != 0 ? backend::one_pass_scan_recipe(backend::one_pass_scan_key(call))
                             : backend::one_pass_reduce_recipe(backend::one_pass_reduce_key(call));
  compile(fuse(recipe, backend::ScanInput{call}.fusion), architecture);
}

void compile_walk(const detail::ScanCall& call, bool in_warps, unsigned architecture = 90) {
  compile(fuse(backend::segment_scan_recipe(
                   backend::segment_scan_key(call, {span_of<u32>(1), {}}, in_warps)),
               backend::ScanInput{call}.fusion),
          architecture);
}

void compile_select(std::size_t count, std::size_t element_size, bool partitions,
                    unsigned architecture = 90) {
  const detail::Region elements{nullptr, 0, count, element_size};
  const detail::SelectCall call{
      heads(), {count},   {}, count, elements, elements, span_of<u32>(partitions ? 0 : 1),
      false,   partitions};
  const detail::Fold sum = backend::counting_fold(count);
  compile(
      fuse(backend::one_pass_select_recipe(backend::one_pass_select_key(call)), {&sum, &heads()}),
      architecture);
}

void compile_select_by_input(unsigned architecture) {
  detail::Formula condition = plain<u32>();
  condition.text.expression = "x >> 31";
  const detail::Region elements = span_of<u32>(large);
  const detail::ProgramSpec recipe = backend::one_pass_select_recipe(
      backend::one_pass_select_key({condition, {large}, {}, large, elements, elements}));
  CHECK_EQ(recipe.options.defines.back().name, "INPUT_TERM");
  const detail::Fold sum = backend::counting_fold(large);
  compile(fuse(recipe, {&sum, &condition}), architecture);
}

void compile_any_order(const detail::ScanCall& call, unsigned architecture = 90) {
  compile(fuse(backend::any_order_recipe(backend::any_order_key(call)),
               backend::ScanInput{call}.fusion),
          architecture);
}

template <class T>
void compile_runs(std::size_t count, bool reduces, unsigned architecture = 90) {
  const detail::Fold fold = detail::make_fold<T>(Op::min, {});
  const detail::Formula input = plain<T>();
  const detail::ScanCall call = scan_call(fold, input, count, !reduces);
  const detail::Region keys = span_of<float>(reduces ? count : 0);
  const backend::KeyedScan keyed{call, heads()};
  compile(
      fuse(backend::runs_recipe(backend::runs_key(call, {heads(), {count}, {}, count, keys, keys})),
           keyed.fusion()),
      architecture);
}

template <class Key>
detail::SortCall sort_call(std::size_t count, std::size_t value_size) {
  detail::SortCall call{detail::type_of<Key>, span_of<Key>(count), {}, {count}, false, 0,
                        8 * sizeof(Key)};
  if (value_size != 0) call.values = detail::Region{nullptr, 0, count, value_size};
  return call;
}

void compile_sweep(const detail::SortCall& call, unsigned architecture = 90) {
  compile(backend::sweep_recipe(backend::sweep_key(call, backend::sweep_shape(call))),
          architecture);
}

void compile_segmented_sort(const detail::SortCall& call, unsigned architecture = 90) {
  compile(backend::group_sort_recipe(backend::group_sort_key(call)), architecture);
  compile(backend::warp_sort_recipe(backend::warp_sort_key(call, {span_of<u32>(1), {}})),
          architecture);
}

TEST_CASE("the dialect's includes compile") {
  compile({{"includes", R"(
    #include <bifold/complex.kernel>
    #include <bifold/image.kernel>
    #include <bifold/math.kernel>
    #include <bifold/random.kernel>
    KERNEL void use(GLOBAL c64* z) { *z = divide(*z, (f64)strict_sin((f32)modulus(*z))); })"},
           {},
           {"use"}});
}

TEST_CASE("fills compile for every word size") {
  for (const std::size_t word : {1U, 2U, 4U, 8U, 16U}) compile(detail::fill_recipe({word}));
}

TEST_CASE_TEMPLATE("scans compile", T, std::int8_t, std::int32_t, u64, float, double) {
  const detail::Formula input = plain<T>();
  compile_one_pass(scan_call(detail::make_fold<T>(Op::sum, {}), input, large, true));
  compile_one_pass(scan_call(detail::make_fold<T>(Op::min, {}), input, small, true));
  compile_one_pass(scan_call(detail::make_fold<T>(Op::max, {}), input, large, false));
}

TEST_CASE("scans compile with a user's operator or expression") {
  for (const u32 size : {3U, 32U}) {
    const detail::Fold fold = record_fold(size);
    const detail::Formula input = detail::formula_of(fold, {});
    compile_one_pass(scan_call(fold, input, large, true));
    compile_walk(scan_call(fold, input, large, size == 3), true);
  }
  const detail::Fold largest = record_fold(256);
  const backend::LevelScan portable = backend::portable_scan(largest);
  compile(fuse(portable.recipe(portable.key), {&largest}));

  const detail::Fold sum = detail::make_fold<u64>(Op::sum, {});
  const detail::Formula bytes = plain<std::uint8_t>();
  const detail::ScanCall widening = scan_call(sum, bytes, large, true);
  compile_one_pass(widening);
  compile_walk(widening, false);
  compile_any_order(scan_call(sum, bytes, large, false));
}

TEST_CASE_TEMPLATE("runs compile", T, std::int8_t, u32, double) {
  compile_runs<T>(large, true);
  compile_runs<T>(large, false);
}

TEST_CASE("few runs compile") {
  for (const detail::Fold& fold : {detail::make_fold<float>(Op::sum, {}), record_fold(32)}) {
    const detail::Formula input = detail::formula_of(fold, {});
    const detail::Region keys = span_of<float>(small);
    const detail::RecipeKey key = backend::few_runs_key(scan_call(fold, input, small, false),
                                                        {heads(), {small}, {}, small, keys, keys});
    compile(fuse(backend::few_runs_recipe(key), {&fold, &heads()}));
  }
}

TEST_CASE("selections compile") {
  compile_select(small, 4, false);
  compile_select(small, 260, true);
  compile_select(4 * large, 1, true);
  compile(fuse(backend::vote_recipe({}), {nullptr, &heads()}));
  compile(backend::compact_recipe({4, 1, 4, 1, 4}));
}

TEST_CASE("the kernels of the distributed calls compile") {
  const detail::Fold fold = record_fold(12);
  compile(fuse(detail::partial_sums_recipe({}), {&fold}));
  compile(backend::count_sorted_recipe(backend::radix_key(sort_call<double>(small, 0))));
}

TEST_CASE_TEMPLATE("sorts compile", Key, u32, double) {
  for (const std::size_t value_size : {0U, 1U, 8U, 12U})
    compile_sweep(sort_call<Key>(large, value_size));
  const detail::SortCall few = sort_call<Key>(small, 4);
  compile(backend::sweep_recipe(
      backend::sweep_key(few, backend::sweep_shape(few), backend::Values::unwritten_indices)));
  for (const std::size_t value_size : {1U, 8U})
    compile(backend::finish_recipe(backend::finish_key(sort_call<Key>(large, value_size))));
  compile_segmented_sort(sort_call<Key>(small, 0));
  compile_segmented_sort(sort_call<Key>(small, 12));
  compile(backend::portable_sort_recipe(backend::radix_key(sort_call<Key>(small, 12))));
}

TEST_CASE("the BVH compiles") {
  compile(detail::bvh_build_recipe({}));
  compile(detail::query_order_recipe({}));
  for (const std::size_t kind : {0U, 1U, 2U}) {
    compile(detail::bvh_batch_recipe({kind}));
    compile(detail::bvh_rows_recipe({kind}));
  }
}

TEST_CASE("the neighbour search compiles") {
  for (const auto recipe :
       {detail::grid_build_recipe, detail::neighbor_rows_recipe, detail::room_recipe})
    compile(recipe({}));
}

TEST_CASE("the fluid compiles in strict and fast arithmetic") {
  for (const auto arithmetic : {bifold::Arithmetic::strict, bifold::Arithmetic::fast}) {
    const bifold::ProgramOptions options = detail::fluid_program_options(arithmetic);
    compile({detail::kernel_file("algorithms/fluid/fluid_step.kernel"),
             options,
             {"integrate", "meet_box", "interact"}});
    compile({detail::kernel_file("algorithms/fluid/fluid_obstacles.kernel"),
             options,
             {"meet_obstacles"}});
  }
}

TEST_CASE("the searches by similarity compile") {
  for (const auto recipe : {detail::similarity_recipe, detail::lsh_hashes_recipe,
                            detail::lsh_buckets_recipe, detail::lsh_collisions_recipe})
    compile(recipe({}));
  compile(detail::lsh_collisions_recipe({0, 1}));
}

TEST_CASE("the kernels for images and random numbers compile") {
  compile({detail::kernel_file("algorithms/image/noise.kernel"),
           {.defines = {{"Sample", "u16"}, {"BITS", "16"}, {"CHANNELS", "4"}}},
           {"add_noise"}});
  compile({detail::kernel_file("algorithms/image/pixel_keys.kernel"), {}, {"pixel_keys"}});
  compile({detail::kernel_file("algorithms/image/pixel_moves.kernel"),
           {},
           {"copy_pixels", "reorder_pixels"}});
  compile({detail::kernel_file("algorithms/random/random_fill.kernel"),
           {.defines = {{"DISTRIBUTION", "2"}, {"WORDS", "1"}}},
           {"fill_random"}});
}

TEST_CASE("the tuned kernels compile for older and newer GPUs") {
  const detail::Fold sum = detail::make_fold<double>(Op::sum, {});
  const detail::Formula input = plain<double>();
  for (const unsigned architecture : {75U, 86U, 120U}) {
    compile_one_pass(scan_call(sum, input, large, true), architecture);
    compile_one_pass(scan_call(sum, input, large, false), architecture);
    compile_walk(scan_call(sum, input, large, false), true, architecture);
    compile_select_by_input(architecture);
    compile_runs<u32>(large, true, architecture);
    compile_sweep(sort_call<u32>(large, 4), architecture);
    compile(backend::finish_recipe(backend::finish_key(sort_call<u64>(large, 0))), architecture);
    compile_segmented_sort(sort_call<u32>(large, 4), architecture);
  }
}

}  // namespace
