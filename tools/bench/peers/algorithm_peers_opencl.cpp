#include <bifold/interop/boost_compute.hpp>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/gather.hpp>
#include <boost/compute/algorithm/iota.hpp>
#include <boost/compute/algorithm/scatter.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/function.hpp>

#include "algorithm_peers.hpp"
#include "cases/neighbor_cases.hpp"
#include "cases/small_step.hpp"
#include "exact_sum_peers.hpp"

namespace bench {
namespace peers {
namespace {

namespace boost_compute = boost::compute;

// `call` takes the queue, the first span's end, and where each span begins.
template <class Call, class First, class... Spans>
Peers by_boost(bf::Queue& queue, Call call, const First& first, const Spans&... spans) {
  using bf::opencl::compute_begin;
  return {
      {"Boost.Compute", "",
       [call, on = bf::opencl::compute_queue(queue), begin = compute_begin(queue, first),
        end = bf::opencl::compute_end(queue, first),
        ... others = compute_begin(queue, spans)]() mutable { call(on, begin, end, others...); }}};
}

template <class Result>
boost_compute::function<Result(u32)> top_bit() {
  return boost_compute::make_function_from_source<Result(u32)>(
      "top_bit", "uint top_bit(uint x) { return x >> 31; }");
}

}  // namespace

Peers count_condition(bf::Queue& queue, In<u32> input, Out<u32> result) {
  return by_boost(
      queue,
      [](auto& on, const auto& begin, const auto& end, const auto& out) {
        boost_compute::transform_reduce(begin, end, out, top_bit<u32>(), boost_compute::plus<u32>{},
                                        on);
      },
      input, result);
}

Peers iota(bf::Queue& queue, Out<u32> output) {
  return by_boost(
      queue,
      [](auto& on, const auto& begin, const auto& end) { boost_compute::iota(begin, end, 0U, on); },
      output);
}

Peers select(bf::Queue& queue, In<u32> input, Out<u32> output, Out<u32> count) {
  return by_boost(
      queue,
      [](auto& on, const auto& begin, const auto& end, const auto& out, auto kept) {
        kept.write(
            static_cast<u32>(boost_compute::copy_if(begin, end, out, top_bit<bool>(), on) - out),
            on);
      },
      input, output, count);
}

Peers unique(bf::Queue& queue, In<u32> keys, Out<u32> output, Out<u32> count) {
  return by_boost(
      queue,
      [](auto& on, const auto& begin, const auto& end, const auto& out, auto kept) {
        kept.write(static_cast<u32>(boost_compute::unique_copy(begin, end, out, on) - out), on);
      },
      keys, output, count);
}

Peers gather(bf::Queue& queue, In<u32> input, In<u32> indices, Out<u32> output) {
  return by_boost(
      queue, [](auto& on, const auto&... places) { boost_compute::gather(places..., on); }, indices,
      input, output);
}

Peers scatter(bf::Queue& queue, In<u32> input, In<u32> indices, Out<u32> output) {
  return by_boost(
      queue, [](auto& on, const auto&... places) { boost_compute::scatter(places..., on); }, input,
      indices, output);
}

// These rows are compared with the CUDA build's.
// NOLINTBEGIN(readability-named-parameter)
Peers scan_affine(bf::Queue&, In<bf::u32x2>, Out<bf::u32x2>) { return {}; }
Peers reduce_interval(bf::Queue&, In<bf::f32x2>, Out<bf::f32x2>) { return {}; }
Peers scan_bytes(bf::Queue&, In<u8>, Out<u32>) { return {}; }
Peers reduce_bytes(bf::Queue&, In<u8>, Out<u64>) { return {}; }
Peers scan_condition(bf::Queue&, In<u32>, Out<u32>) { return {}; }
Peers extreme(bf::Queue&, bool, In<float>, Out<bf::Extreme<float>>) { return {}; }
Peers dot(bf::Queue&, In<float>, In<float>, Out<float>) { return {}; }
Peers norm(bf::Queue&, In<float>, Out<float>) { return {}; }
Peers axpy(bf::Queue&, float, In<float>, In<float>, Out<float>) { return {}; }
Peers axpy(bf::Queue&, c64, In<c64>, In<c64>, Out<c64>) { return {}; }
Peers select_flagged(bf::Queue&, In<u32>, In<u8>, Out<u32>, Out<u32>) { return {}; }
Peers select_indices(bf::Queue&, In<u32>, Out<u32>, Out<u32>) { return {}; }
Peers partition(bf::Queue&, In<u32>, Out<u32>, Out<u32>) { return {}; }
Peers run_lengths(bf::Queue&, In<u32>, Out<u32>, Out<u32>, Out<u32>) { return {}; }
Peers segmented_sort(bf::Queue&, Out<u32>, Out<u32>, In<u32>, Out<u32>, Out<u32>) { return {}; }
Peers argsort(bf::Queue&, In<u32>, Out<u32>) { return {}; }
Peers luma_order(bf::Queue&, In<bf::f32x4>, Out<u32>) { return {}; }
Peers histogram(bf::Queue&, In<u8>, Out<u32>) { return {}; }
Peers histogram(bf::Queue&, In<float>, Out<u32>) { return {}; }
Peers bound(bf::Queue&, bool, In<u32>, In<u32>, Out<u32>) { return {}; }
Peers to_grid(bf::Queue&, In<bf::f32x4>, u32, Out<float>) { return {}; }
Peers scatter_add(bf::Queue&, In<float>, In<u32>, Out<float>) { return {}; }
Peers scatter_add(bf::Queue&, In<double>, In<u32>, Out<double>) { return {}; }

template <class T>
Peers Sums<T>::reduce_by_key(bf::Queue&, In<u32>, In<T>, Out<u32>, Out<T>, Out<u32>) {
  return {};
}
template <class T>
Peers Sums<T>::scan_by_key(bf::Queue&, In<u32>, In<T>, Out<T>) {
  return {};
}
template <class T>
Peers Sums<T>::segmented_reduce(bf::Queue&, In<T>, In<u32>, Out<T>) {
  return {};
}
template struct Sums<u32>;
template struct Sums<float>;

}  // namespace peers

Peers neighbor_peers(bf::Queue&, const NeighborProblem&) { return {}; }
Peers small_step_peers(bf::Queue&, Swarm&) { return {}; }
// NOLINTEND(readability-named-parameter)

}  // namespace bench
