#include <bifold/interop/opencl.hpp>

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include <algorithm>

#include "peers.hpp"

namespace bench {
namespace {

namespace compute = boost::compute;

compute::command_queue queue_of(bf::Queue& queue) {
  return compute::command_queue{bf::opencl::native_queue(queue)};
}

template <class T>
auto begin(bf::Queue& queue, const bf::Span<T>& span) {
  const bf::opencl::NativeSpan native = bf::opencl::native_span(queue, span);
  return compute::buffer_iterator<std::remove_const_t<T>>{compute::buffer{native.buffer},
                                                          native.offset_bytes / sizeof(T)};
}

template <class T>
auto end(bf::Queue& queue, const bf::Span<T>& span) {
  return begin(queue, span) + static_cast<std::ptrdiff_t>(span.size());
}

// Boost.Compute allocates its scratch in each call, and has no form that takes it from the caller.
Peers boost_peer(std::function<void()> run) { return {{"Boost.Compute", "", std::move(run)}}; }

}  // namespace

template <class T>
Peers scan_peers(bf::Queue& queue, const bf::Span<const T>& input, const bf::Span<T>& output) {
  return boost_peer(
      [first = begin(queue, input), last = end(queue, input), out = begin(queue, output),
       on = queue_of(queue)]() mutable { compute::inclusive_scan(first, last, out, on); });
}

template <class T>
Peers reduce_peers(bf::Queue& queue, const bf::Span<const T>& input, const bf::Span<T>& result) {
  return boost_peer([first = begin(queue, input), last = end(queue, input),
                     out = begin(queue, result),
                     on = queue_of(queue)]() mutable { compute::reduce(first, last, out, on); });
}

template <class Key>
Peers sort_peers(bf::Queue& queue, const bf::Span<Key>& keys,
                 const bf::Span<std::uint32_t>& values) {
  const auto first = begin(queue, keys);
  const auto last = end(queue, keys);
  if constexpr (std::same_as<Key, std::uint32_t>) {
    if (!values.empty()) {
      return boost_peer([=, moved = begin(queue, values), on = queue_of(queue)]() mutable {
        compute::sort_by_key(first, last, moved, on);
      });
    }
  }
  return boost_peer([=, on = queue_of(queue)]() mutable { compute::sort(first, last, on); });
}

Peer launch_peer(bf::Queue& queue, const bf::Span<const float>& input,
                 const bf::Span<float>& output) {
  const compute::command_queue on = queue_of(queue);
  const compute::kernel kernel = compute::kernel::create_with_source(
      "__kernel void assign(__global const float* input, __global float* output, ulong count) {"
      "  if (get_global_id(0) < count) output[get_global_id(0)] = input[get_global_id(0)];"
      "}",
      "assign", on.get_context());
  const std::size_t group = std::min<std::size_t>(256, queue.device().info().max_group_size);
  return {"OpenCL API", "",
          [=, in = bf::opencl::native_span(queue, input).buffer,
           out = bf::opencl::native_span(queue, output).buffer, count = cl_ulong{input.size()}] {
            clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<const void*>(&in));
            clSetKernelArg(kernel.get(), 1, sizeof(cl_mem), static_cast<const void*>(&out));
            clSetKernelArg(kernel.get(), 2, sizeof count, &count);
            clEnqueueNDRangeKernel(on.get(), kernel.get(), 1, nullptr, &group, &group, 0, nullptr,
                                   nullptr);
          }};
}

#include "peers_instances.inc"

}  // namespace bench
