#include "algorithms/sort/nvidia/onesweep.hpp"

#include <algorithm>
#include <utility>

#include "algorithms/sort/nvidia/group_sort.hpp"
#include "algorithms/sort/nvidia/shape.hpp"
#include "hal/scan/nvidia/tile_state.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t onesweep_bins = std::size_t{1} << nvidia_sort_tuning::digit_bits;
static_assert(zeroed_scratch_words > 64 / nvidia_sort_tuning::digit_bits * onesweep_bins,
              "the histogram kernel needs a sum for each digit and bin, and a count of arrivals");

/// The memory that the launches of one sort share. It is one allocation, in rows of a count for
/// each bin: a histogram for each digit, three rows of single items, and a row for each tile.
class OnesweepScratch {
 public:
  OnesweepScratch(Queue& queue, std::size_t digits, std::size_t tiles, std::size_t count_bytes)
      : rows_{queue, digits + first_tile_row + tiles, onesweep_bins * count_bytes},
        digits_{digits} {}

  [[nodiscard]] Region histograms() const { return slice(rows_.region(), 0, digits_); }
  [[nodiscard]] Region plan() const { return row(plan_row); }

  /// For each pass, the counter from which its groups claim their tiles.
  [[nodiscard]] Region tile_counters() const { return row(tile_counters_row); }
  /// The counters of the list of buckets that are too large for the local sort.
  [[nodiscard]] Region list_counters() const { return row(list_counters_row); }
  /// The look-back's descriptor for each tile and bin.
  [[nodiscard]] Region tile_state() const { return rows_from(first_tile_row); }

  /// What the histogram kernel must zero: the counters and the tile state.
  [[nodiscard]] Region cleared() const { return rows_from(tile_counters_row); }

 private:
  // These count from the end of the histograms.
  static constexpr std::size_t plan_row = 0;
  static constexpr std::size_t tile_counters_row = 1;
  static constexpr std::size_t list_counters_row = 2;
  static constexpr std::size_t first_tile_row = 3;

  [[nodiscard]] Region row(std::size_t index) const {
    return slice(rows_.region(), digits_ + index, 1);
  }
  [[nodiscard]] Region rows_from(std::size_t index) const {
    const std::size_t first = digits_ + index;
    return slice(rows_.region(), first, rows_.region().count - first);
  }

  Scratch rows_;
  std::size_t digits_;
};

// A tag has 13 bits for a position, and 6 for the cells near a run of `items` + 2 tags.
constexpr bool suits_tags(SortShape shape) { return shape.tile() <= 8192 && shape.items <= 28; }
static_assert(suits_tags(nvidia_sort_tuning::local_narrow) &&
              suits_tags(nvidia_sort_tuning::local_wide));

SortShape local_sort_shape(const RadixTypes& types) {
  namespace tuning = nvidia_sort_tuning;
  const bool is_wide = types.key_bytes == 8 || types.word_bytes == 8;
  return is_wide ? tuning::local_wide : tuning::local_narrow;
}

SortShape onesweep_shape(const SortCall& call) {
  namespace tuning = nvidia_sort_tuning;
  const bool narrow_keys_alone = call.key.size < 8 && !call.values;
  if (call.keys.count <= (narrow_keys_alone ? 2 : 1) * tuning::few_keys_up_to)
    return tuning::few_keys;
  if (call.key.size == 8 || (call.values && call.values->element_size == 8)) return tuning::wide;
  return call.values ? tuning::narrow_pairs : tuning::narrow_keys;
}

// The local sort indexes with 32 bits, and stages values of one word of up to 8 bytes. Floats of 32
// bits crowd into few exponents, and with no values they would seldom repay its launches.
bool allows_local_sort(const OnesweepVariant& variant) {
  const RadixTypes& types = variant.types;
  if (types.float_keys && types.key_bytes == 4 && types.value_words == 0) return false;
  return variant.count_bytes == 4 && types.value_words <= 1 && types.word_bytes <= 8;
}

std::size_t digit_count(const SortCall& call) {
  return divide_up(call.end_bit - call.begin_bit, nvidia_sort_tuning::digit_bits);
}

bool gets_a_plan(const SortCall& call) {
  return call.keys.count >= nvidia_sort_tuning::planned_from && digit_count(call) > 1;
}

/// Where the first pass reads its keys and values, and where it writes them.
struct Route {
  RadixPasses::Arrays from;
  RadixPasses::Arrays to;
  RadixPasses::Arrays copies = {};  ///< What the histogram kernel must fill from the input.
};

// Keys that are rewritten in place need no copy, nor do those that may end in no order.
Route route_for(const OnesweepVariant& variant, const RadixPasses& passes) {
  Route route{passes.primary(), passes.alternate()};
  if (!variant.starts_in_alternate) return route;
  std::swap(route.from.values, route.to.values);
  if (variant.values == SortValues::unwritten_indices) return route;
  route.copies.values = route.from.values;
  route.to.keys = passes.primary().keys;
  if (!variant.rewrites_keys) route.copies.keys = route.from.keys = passes.alternate().keys;
  return route;
}

void launch_histogram(Queue& queue, const KernelState& kernel, const SortCall& call,
                      const RadixPasses& passes, const OnesweepScratch& scratch, const Region& plan,
                      const RadixPasses::Arrays& copies) {
  constexpr SortShape shape = nvidia_sort_tuning::histogram;
  const bool copies_input = copies.keys.count != 0 || copies.values.count != 0;
  const std::size_t groups = resident_groups(
      queue, divide_up(call.keys.count, shape.tile()),
      copies_input ? nvidia_sort_tuning::copying_histogram_resident : shape.resident);
  const Region zeros = zeroed_scratch(queue);  // the count of arrivals, and then the sums
  const Region cleared = scratch.cleared();    // in vectors of 16 bytes
  run(queue, kernel, whole_groups(groups, shape.threads), call.keys, copies.keys,
      passes.primary().values, copies.values, slice(zeros, 1, zeros.count - 1), zeros,
      scratch.histograms(), cleared, cleared.bytes() / 16, plan, call.length, passes.flip(),
      call.begin_bit, call.end_bit);
}

void launch_local_sort(Queue& queue, const SortCall& call, const RadixPasses& passes,
                       const Region& plan, const SegmentList& large_buckets) {
  const SortShape shape = local_sort_shape(radix_types(call));
  const std::size_t groups = shape.resident * queue.device().info().compute_units;
  run(queue, internal_program(queue, local_sort_variant(call)).kernel("local_sort"),
      whole_groups(groups, shape.threads), call.keys, passes.primary().values, plan,
      large_buckets.entries, large_buckets.counters, call.length, passes.flip(),
      passes.sorted_bits());
}

}  // namespace

OnesweepVariant onesweep_variant(const SortCall& call, SortValues values) {
  // A tile descriptor gives two of its bits to the status.
  const bool fits_30_bits = call.keys.count < (std::size_t{1} << 30U);
  return {.types = radix_types(call),
          .shape = onesweep_shape(call),
          .count_bytes = fits_30_bits ? 4U : 8U,
          .values = values,
          .ties_look_alike = ties_look_alike(call),
          .rewrites_keys = call.key.size == 1 && call.end_bit - call.begin_bit == 8 &&
                           values == SortValues::given,
          .starts_in_alternate = digit_count(call) % 2 != 0 && !gets_a_plan(call)};
}

LocalSortVariant local_sort_variant(const SortCall& call) {
  return {.types = radix_types(call), .tags_are_keys = call.key.size == 4 && ties_look_alike(call)};
}

ProgramSpec OnesweepVariant::spec() const {
  namespace tuning = nvidia_sort_tuning;
  ProgramSpec spec =
      shaped_sort_spec("algorithms/sort/nvidia/onesweep.kernel", types, shape, count_bytes);
  const std::size_t largest_bucket =
      local_sort_shape(types).tile() * tuning::largest_bucket_percent / 100;
  spec.define({{"MAKES_INDICES", values == SortValues::unwritten_indices ? "1" : "0"},
               {"COPIES_INPUT", starts_in_alternate ? "1" : "0"},
               {"REWRITES_KEYS", rewrites_keys ? "1" : "0"},
               {"TIES_LOOK_ALIKE", ties_look_alike ? "1" : "0"},
               {"LOOK_BACK_WINDOW", cat(tuning::look_back_window)},
               {"PREFETCH_DISTANCE", cat(tuning::prefetch_distance)},
               {"LARGEST_BUCKET", cat(allows_local_sort(*this) ? largest_bucket : 0)},
               {"LEAST_BUCKETS", cat(tuning::least_buckets)},
               {"LEAST_BINS", cat(tuning::least_bins)},
               {"MOST_COPIES", cat(tuning::most_copies)},
               {"HISTOGRAM_THREADS", cat(tuning::histogram.threads)},
               {"HISTOGRAM_ITEMS", cat(tuning::histogram.items)}});
  return spec;
}

ProgramSpec LocalSortVariant::spec() const {
  namespace tuning = nvidia_sort_tuning;
  ProgramSpec spec =
      shaped_sort_spec("algorithms/sort/nvidia/local_sort.kernel", types, local_sort_shape(types));
  spec.define({{"TAGS_ARE_KEYS", tags_are_keys ? "1" : "0"},
               {"CELLS_PER_BIN", cat(tuning::cells_per_bin)}});
  return spec;
}

void sort_by_onesweep(Queue& queue, const SortCall& call, SortValues values) {
  namespace tuning = nvidia_sort_tuning;
  const OnesweepVariant variant = onesweep_variant(call, values);
  const InternalProgram& program = internal_program(queue, variant);
  const std::size_t n = call.keys.count;
  const std::size_t tiles = divide_up(n, variant.shape.tile());
  const RadixPasses passes{queue, call, tuning::digit_bits};
  const bool planned = gets_a_plan(call);
  // A plan makes at least two passes before it leaves any digit to the local sort.
  const bool may_sort_locally = planned && passes.count() > 2 && allows_local_sort(variant);

  const OnesweepScratch scratch{queue, passes.count(), tiles, variant.count_bytes};
  const Region plan = planned ? scratch.plan() : Region{};
  // A bucket tile may start up to a row before its first bucket, so a bucket that does not fit has
  // more keys than a tile less a row.
  const Scratch list{
      queue, may_sort_locally ? n / (local_sort_shape(variant.types).tile() - warp_size) : 0,
      2 * sizeof(std::uint32_t)};

  Route route = route_for(variant, passes);
  launch_histogram(queue, program.kernel("histogram"), call, passes, scratch, plan, route.copies);
  const KernelState& onesweep = program.kernel("onesweep");
  for (std::uint32_t pass = 0; pass < passes.count(); ++pass) {
    run(queue, onesweep, whole_groups(tiles, variant.shape.threads), route.from.keys, route.to.keys,
        route.from.values, route.to.values, scratch.histograms(), scratch.tile_counters(),
        scratch.tile_state(), plan, call.length, passes.flip(), call.begin_bit, call.end_bit, pass);
    std::swap(route.from, route.to);
  }
  if (planned) passes.copy_back(queue, plan);
  if (!may_sort_locally) return;

  const SegmentList large_buckets{list.region(), scratch.list_counters()};
  launch_local_sort(queue, call, passes, plan, large_buckets);
  GroupSort{queue, group_sort_variant(call)}.sort(queue, call, passes, large_buckets);
}

}  // namespace bifold::detail
