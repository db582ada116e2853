#include "algorithms/top_k/by_samples.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/top_k/block_bests.hpp"
#include "algorithms/top_k/tuning.hpp"
#include "hal/support/bits.hpp"
#include "hal/support/text.hpp"

namespace bifold::detail {
namespace {

constexpr std::size_t keys_in_block = std::size_t{1} << top_k_tuning::sampled_block_bits;

std::uint32_t as_word(std::size_t number) { return static_cast<std::uint32_t>(number); }

// The size of bucket.kernel's `Entry`.
std::size_t entry_bytes(const RadixTypes& types) { return types.key_bytes == 8 ? 16 : 8; }

std::size_t bucket_room(const RadixTypes& types) {
  return top_k_tuning::bucket_bytes / entry_bytes(types);
}

std::size_t samples_in(const PortableGroup& group) {
  return std::min(top_k_tuning::samples_in_group, group.threads);
}

bool suits_blocks(Queue& queue, const TopKCall& call) {
  const std::size_t n = call.keys.count;
  return n >= top_k_tuning::sampled_blocks_from &&
         call.indices.count * keys_in_block <= n / top_k_tuning::least_reduction &&
         BlockBests{queue, call}.most_block_bits() >= top_k_tuning::sampled_block_bits;
}

}  // namespace

ProgramSpec SampleSortVariant::spec() const {
  ProgramSpec spec = radix_spec("algorithms/top_k/by_samples.kernel", types);
  group.define_in(spec, top_k_tuning::sample_sort_resident);
  spec.define({{"QUADS", cat(top_k_tuning::distributed_quads)},
               {"BLOCK", cat(keys_in_block)},
               {"ROOM", cat(bucket_room(types))},
               {"SAMPLES_IN_GROUP", cat(samples_in(group))},
               {"COUNT_STRIDE", cat(top_k_tuning::count_stride)}});
  return spec;
}

SamplePlan SamplePlan::of(const TopKCall& call, std::size_t candidates) {
  namespace tuning = top_k_tuning;
  if (candidates <= tuning::sorted_whole_up_to) return {};
  const std::size_t room = bucket_room(call.types());
  const std::size_t k = call.indices.count;
  const std::size_t all_draws = divide_up(candidates * tuning::draws_in_room, room);
  const std::size_t draws_among_best = all_draws * k / candidates;
  const std::size_t draws = divide_up(
      all_draws, std::max(tuning::least_samples, tuning::samples_per_hit * draws_among_best));
  const std::size_t samples = round_up(divide_up(all_draws, draws), tuning::samples_in_group);

  // The number of samples that are among the k best keys is binomial. The last splitter's rank must
  // exceed it.
  const double share = static_cast<double>(k) / static_cast<double>(candidates);
  const double mean = static_cast<double>(samples) * (1 - std::pow(1 - share, draws));
  const auto last_rank = static_cast<std::size_t>(mean + (tuning::deviations * std::sqrt(mean))) +
                         tuning::spare_samples;
  const std::size_t oversampling =
      std::min(divide_up(last_rank, tuning::wanted_buckets), tuning::most_oversampling);
  const std::size_t buckets = divide_up(last_rank, oversampling);
  if (buckets * oversampling > samples) return {};
  return {as_word(samples), as_word(draws), as_word(oversampling), as_word(buckets)};
}

void sample_sort(Queue& queue, const TopKCall& call, const Region& blocks, const SamplePlan& plan) {
  SampleSortVariant variant{PortableGroup::up_to(top_k_tuning::sample_sort_threads, queue),
                            call.types()};
  const InternalProgram& program = fitted_program(queue, variant);
  const PortableGroup& group = variant.group;
  const std::size_t size = blocks.count == 0 ? call.keys.count : blocks.count * keys_in_block;
  const auto run_on_candidates = [&](std::string_view kernel, std::size_t groups,
                                     const auto&... arguments) {
    run(queue, program.kernel(kernel), group.times(groups), call.keys, call.length, blocks,
        as_word(size), call.flip(), arguments...);
  };

  const std::size_t listed = plan.buckets * bucket_room(variant.types);
  const Scratch entries{queue, listed + plan.samples + plan.buckets, entry_bytes(variant.types)};
  const Region lists = slice(entries.region(), 0, listed);
  const Region samples = slice(entries.region(), listed, plan.samples);
  const Region splitters = slice(entries.region(), listed + plan.samples, plan.buckets);
  const Scratch counts{queue, plan.buckets * top_k_tuning::count_stride, sizeof(std::uint32_t)};

  if (plan.buckets != 0) {
    const std::size_t sampling_groups = plan.samples / samples_in(group);
    run_on_candidates("draw_samples", sampling_groups, plan.draws, samples);
    run(queue, program.kernel("pick_splitters"), group.times(sampling_groups), samples,
        plan.oversampling, plan.buckets, splitters, counts.region());
    const std::size_t tile = 4 * top_k_tuning::distributed_quads * group.threads;
    run_on_candidates("distribute", divide_up(round_up(size, keys_in_block), tile), splitters,
                      plan.buckets, counts.region(), lists);
  }
  run_on_candidates("sort_buckets", plan.buckets + 1, splitters, counts.region(), lists,
                    call.indices, call.index_bytes(), call.k);
}

void sample_sort_best_blocks(Queue& queue, const TopKCall& call) {
  const std::size_t k = call.indices.count;
  const std::size_t blocks = divide_up(call.keys.count, keys_in_block);
  const Scratch bests{queue, blocks, call.key.size};
  const Scratch list{queue, k, sizeof(std::uint32_t)};
  BlockBests{queue, call}.find(queue, call.keys, call.length, top_k_tuning::sampled_block_bits,
                               bests.region());
  const TopKCall of_blocks{call.key, bests.region(), {blocks}, list.region(), {k}, call.descending};
  sample_sort(queue, of_blocks, {}, SamplePlan::of(of_blocks, blocks));
  sample_sort(queue, call, list.region(), SamplePlan::of(call, k * keys_in_block));
}

// The kernels index with 32 bits, and may reach past the last key by a tile.
bool suits_samples(const Queue& queue, const TopKCall& call) {
  namespace tuning = top_k_tuning;
  const std::size_t n = call.keys.count;
  if (family_for(queue) == Family::cpu || n >> 31U != 0) return false;
  const std::size_t room = bucket_room(call.types());
  const std::size_t largest_k =
      std::clamp(n / tuning::least_keys_per_index, tuning::always_sampled_k,
                 tuning::most_sampled_rooms * room);
  return call.indices.count <= largest_k && (n <= room || SamplePlan::of(call, n).buckets != 0);
}

void top_k_by_samples(Queue& queue, const TopKCall& call) {
  if (suits_blocks(queue, call)) return sample_sort_best_blocks(queue, call);
  sample_sort(queue, call, {}, SamplePlan::of(call, call.keys.count));
}

}  // namespace bifold::detail
