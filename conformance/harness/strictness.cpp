#include "strictness.hpp"

#include "harness.hpp"

namespace conformance {
namespace {

// Division and roots are what drivers approximate, and denormals what they flush.
bool sample_is_exact() {
  const std::size_t count = std::min<std::size_t>(max_size(), 1U << 16U);
  std::vector<f32> in = random_keys<f32>(count + 1);
  in.front() = std::numeric_limits<f32>::denorm_min();
  std::vector<f32> wanted;
  for (std::size_t i = 0; i < count; ++i) {
    wanted.insert(wanted.end(), {in[i] / in[i + 1], std::sqrt(in[i]), in[i] * in[i + 1]});
  }

  bf::Queue queue{device()};
  bf::Buffer<f32> out{queue, wanted.size()};
  const bf::Program program{device(), R"(
    KERNEL void sample(GLOBAL f32* out, GLOBAL const f32* in, u64 n) {
      const u64 i = global_id(0);
      if (i >= n) return;
      out[3 * i] = in[i] / in[i + 1];
      out[3 * i + 1] = sqrt(in[i]);
      out[3 * i + 2] = in[i] * in[i + 1];
    })"};
  program.kernel<bf::Span<f32>, bf::Span<const f32>, u64>("sample")(
      queue, count, out, bf::to_device(queue, in), count);
  const auto bits = [](f32 x) { return std::bit_cast<u32>(x); };
  return std::ranges::equal(canonical(bf::to_host(queue, out)), canonical(wanted), {}, bits, bits);
}

}  // namespace

bool has_strict_arithmetic() {
  static const bool is_strict = device().info().strict_arithmetic || sample_is_exact();
  return is_strict;
}

}  // namespace conformance
