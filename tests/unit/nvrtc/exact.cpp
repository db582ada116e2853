#include "algorithms/exact/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("exact sums of floats and of doubles compile") {
  namespace tuning = exact_tuning;
  for (const std::size_t bytes : {sizeof(float), sizeof(double)}) {
    const bool is_float = bytes == sizeof(float);
    const Type index = is_float ? type_of<std::uint32_t> : type_of<std::int64_t>;
    const Type key = is_float ? type_of<std::uint32_t> : type_of<std::uint64_t>;
    const std::size_t packs = is_float ? tuning::float_packs_at_once : tuning::double_packs_at_once;
    check_compiles(CellsVariant{bytes}.spec(), {"read_cells", "add_to_totals", "clear_cells"});
    check_compiles(ExactSumVariant{bytes, packs}.spec(), {"add_all"});
    check_compiles(PrivatizedScatterVariant{bytes, index}.spec(), {"scatter_terms"});
    const PortableGroup group{tuning::partition_group_size, {.width = 1}};
    check_compiles(
        PartitionVariant{bytes, index, tuning::partition_bytes_per_item / bytes, group}.spec(),
        {"count_bins", "place_bins", "partition"});
    check_compiles(BinsVariant{bytes}.spec(), {"add_bins"});
    check_compiles(DirectScatterVariant{bytes, index, tuning::direct_items}.spec(),
                   {"scatter_terms"});
    check_compiles(SortedScatterVariant{bytes, index, key, tuning::sorted_items}.spec(),
                   {"copy_pairs", "add_runs", "finish_long_runs"});
  }
}

TEST_CASE("a user's kernel with accumulators compiles for every architecture") {
  const ProgramSpec spec{Source{"spread", R"(
    #include <bifold/accumulate.kernel>
    KERNEL void spread(AccumulatorF32 even, AccumulatorF32 odd, const AccumulatorF64 wide, u32 n) {
      for (u32 i = local_id(0); i < n; i += 7) accumulate(i % 2 == 0 ? even : odd, i / 8, 0.5f);
      if (global_id(0) < n) accumulate(wide, 0, 1);
    })"}};
  check_compiles(spec, {"spread"});
  for (const unsigned architecture : other_architectures)
    check_compiles(spec, {"spread"}, architecture);
}

TEST_CASE("an unrolled loop of accumulate compiles") {
  check_compiles({Source{"unrolled", R"(
    #include <bifold/accumulate.kernel>
    KERNEL void spread(AccumulatorF32 grid, AccumulatorF64 wide, f32 x) {
      UNROLL
      for (u32 i = 0; i < 108; ++i) accumulate(grid, global_id(0) + i, x * i);
      accumulate(wide, 0, x);
    })"}},
                 {"spread"});
}

}  // namespace
}  // namespace bifold::detail
