#pragma once

// The peers of the cases beyond scan, reduce and sort. A library that lacks an algorithm gives
// none.

#include <bifold/extremes.hpp>
#include <bifold/vector_types.hpp>

#include <complex>
#include <cstdint>

#include "peers.hpp"

namespace bench::peers {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using c64 = std::complex<double>;

template <class T>
using In = const bf::Span<const T>&;
template <class T>
using Out = const bf::Span<T>&;

// Wherever there is a condition, it is that a word's top bit is set.

/// Composes the maps t -> x t + y.
Peers scan_affine(bf::Queue& queue, In<bf::u32x2> maps, Out<bf::u32x2> output);
/// The least x and the greatest y.
Peers reduce_interval(bf::Queue& queue, In<bf::f32x2> intervals, Out<bf::f32x2> result);
Peers scan_bytes(bf::Queue& queue, In<u8> input, Out<u32> output);
Peers reduce_bytes(bf::Queue& queue, In<u8> input, Out<u64> result);
Peers scan_condition(bf::Queue& queue, In<u32> input, Out<u32> output);
Peers count_condition(bf::Queue& queue, In<u32> input, Out<u32> result);
Peers extreme(bf::Queue& queue, bool least, In<float> input, Out<bf::Extreme<float>> result);
Peers dot(bf::Queue& queue, In<float> x, In<float> y, Out<float> result);
/// Leaves out the square root, and takes no care of overflow.
Peers norm(bf::Queue& queue, In<float> x, Out<float> square);
Peers axpy(bf::Queue& queue, float a, In<float> x, In<float> y, Out<float> output);
Peers axpy(bf::Queue& queue, c64 a, In<c64> x, In<c64> y, Out<c64> output);
Peers iota(bf::Queue& queue, Out<u32> output);

Peers select(bf::Queue& queue, In<u32> input, Out<u32> output, Out<u32> count);
Peers select_flagged(bf::Queue& queue, In<u32> input, In<u8> flags, Out<u32> output,
                     Out<u32> count);
Peers select_indices(bf::Queue& queue, In<u32> input, Out<u32> output, Out<u32> count);
Peers partition(bf::Queue& queue, In<u32> input, Out<u32> output, Out<u32> count);

Peers unique(bf::Queue& queue, In<u32> keys, Out<u32> output, Out<u32> count);
Peers run_lengths(bf::Queue& queue, In<u32> keys, Out<u32> run_keys, Out<u32> lengths,
                  Out<u32> count);

/// For u32 and float.
template <class T>
struct Sums {
  static Peers reduce_by_key(bf::Queue& queue, In<u32> keys, In<T> values, Out<u32> run_keys,
                             Out<T> sums, Out<u32> count);
  static Peers scan_by_key(bf::Queue& queue, In<u32> keys, In<T> values, Out<T> output);
  static Peers segmented_reduce(bf::Queue& queue, In<T> values, In<u32> offsets, Out<T> sums);
};

/// From `keys` and `values`, which it may overwrite, to the outputs. The values may be empty.
Peers segmented_sort(bf::Queue& queue, Out<u32> keys, Out<u32> values, In<u32> offsets,
                     Out<u32> sorted_keys, Out<u32> sorted_values);
Peers argsort(bf::Queue& queue, In<u32> keys, Out<u32> order);
Peers luma_order(bf::Queue& queue, In<bf::f32x4> pixels, Out<u32> order);

Peers histogram(bf::Queue& queue, In<u8> values, Out<u32> counts);
/// Over [0, 1).
Peers histogram(bf::Queue& queue, In<float> values, Out<u32> counts);
Peers bound(bf::Queue& queue, bool lower, In<u32> sorted, In<u32> values, Out<u32> output);
Peers gather(bf::Queue& queue, In<u32> input, In<u32> indices, Out<u32> output);
Peers scatter(bf::Queue& queue, In<u32> input, In<u32> indices, Out<u32> output);

}  // namespace bench::peers
