#include "backends/common/vendor.hpp"

#include <boost/compute/algorithm/detail/radix_sort.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include <mutex>

#include "backends/opencl/objects.hpp"
#include "hal/queue_state.hpp"

namespace bifold::backend::vendor {
namespace {

namespace compute = boost::compute;
using detail::Kind;
using detail::Region;

// Its kernels count in 32 bits and ask for groups of up to 256.
bool fits(const Queue& queue, const Region& region) {
  return region.count < (std::size_t{1} << 30U) && queue.device().info().max_group_size >= 256;
}

// Its scans and reductions take zero for the identity of every operator.
bool is_plain_sum(const detail::Fold& fold) {
  return fold.op == Op::sum && fold.seed == detail::Bytes(fold.type.size);
}

template <class T>
compute::buffer_iterator<T> begin(const Region& region) {
  return {region.allocation->memory().buffer, region.offset / sizeof(T)};
}

template <class T>
compute::buffer_iterator<T> end(const Region& region) {
  return begin<T>(region) + static_cast<std::ptrdiff_t>(region.count);
}

template <class Work>
void submit(Queue& queue, std::initializer_list<Region> regions, const Work& work) {
  static std::mutex program_cache;  // Boost.Compute's own has no lock
  const std::scoped_lock lock{program_cache};
  try {
    detail::Access::state(queue).submit(regions, [&](Stream& stream) { work(stream.queue); });
  } catch (const compute::opencl_error& error) {
    fail(error.error_code(), "Boost.Compute");
  }
}

template <class T>
void scan_as(bool inclusive, const Region& input, const Region& output,
             compute::command_queue& queue) {
  if (inclusive) {
    compute::inclusive_scan(begin<T>(input), end<T>(input), begin<T>(output), queue);
  } else {
    compute::exclusive_scan(begin<T>(input), end<T>(input), begin<T>(output), queue);
  }
}

template <class T>
void reduce_as(const Region& input, const Region& result, compute::command_queue& queue) {
  compute::reduce(begin<T>(input), end<T>(input), begin<T>(result), queue);
}

// Its public sorts choose unstable algorithms for small inputs and on CPUs.
template <class Key>
void sort_as(const SortCall& call, compute::command_queue& queue) {
  if (call.values) {
    compute::detail::radix_sort_by_key(begin<Key>(call.keys), end<Key>(call.keys),
                                       begin<cl_uint>(*call.values), queue);
  } else {
    compute::detail::radix_sort(begin<Key>(call.keys), end<Key>(call.keys), queue);
  }
}

}  // namespace

bool scan(Queue& queue, const detail::Fold& fold, bool inclusive, const Region& input,
          const Region& output) {
  if (!is_plain_sum(fold) || !fits(queue, input)) return false;
  // On GPUs it adds the groups' totals at the start of the output's buffer, whatever the offset.
  if (output.offset != 0) return false;
  const auto run = fold.type.size == 4 ? scan_as<cl_uint> : scan_as<cl_ulong>;
  submit(queue, {input, output},
         [&](compute::command_queue& on) { run(inclusive, input, output, on); });
  return true;
}

bool reduce(Queue& queue, const detail::Fold& fold, const Region& input, const Region& result) {
  if (!is_plain_sum(fold) || !fits(queue, input)) return false;
  const auto run = fold.type.size == 4 ? reduce_as<cl_uint> : reduce_as<cl_ulong>;
  submit(queue, {input, result}, [&](compute::command_queue& on) { run(input, result, on); });
  return true;
}

bool sort(Queue& queue, const SortCall& call) {
  // Its descending order negates keys, which misplaces zero and the lowest signed one.
  if (call.key.kind == Kind::floating || call.descending || !fits(queue, call.keys) ||
      call.end_bit - call.begin_bit != 8 * call.key.size ||
      (call.values && !is_made_of_words(*call.values))) {
    return false;
  }
  const bool is_signed = call.key.kind == Kind::signed_integer;
  const auto narrow = is_signed ? sort_as<cl_int> : sort_as<cl_uint>;
  const auto wide = is_signed ? sort_as<cl_long> : sort_as<cl_ulong>;
  const auto run = call.key.size == 4 ? narrow : wide;
  submit(queue, {call.keys, call.values.value_or(Region{})},
         [&](compute::command_queue& on) { run(call, on); });
  return true;
}

}  // namespace bifold::backend::vendor
