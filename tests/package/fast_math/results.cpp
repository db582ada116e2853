// A program that is compiled and linked with -ffast-math gets the same results as any other. It
// cannot trust its own floats, so it deals in their bits.
#include <bifold/bifold.hpp>
#include <bifold/linalg.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <span>
#include <string_view>
#include <vector>

namespace {

namespace bf = bifold;
using Bits = std::uint32_t;

constexpr Bits sign = 0x80000000;
constexpr Bits one = 0x3f800000;
constexpr Bits two = 0x40000000;
constexpr Bits infinity = 0x7f800000;
constexpr Bits quiet_nan = 0x7fc00000;
constexpr Bits least_denormal = 1;

int failures = 0;

void check(bool holds, std::string_view fact) {
  if (holds) return;
  std::cout << "not so: " << fact << '\n';
  ++failures;
}

float opaque(Bits bits) {
  const volatile Bits hidden = bits;
  return std::bit_cast<float>(Bits{hidden});
}

Bits bits_of(const float& value) {
  const volatile Bits hidden = std::bit_cast<Bits>(value);
  return hidden;
}

bool flushes_denormals() { return bits_of(opaque(least_denormal) * opaque(two)) == 0; }

template <class Call>
bool is_refused(const Call& call, std::string_view cause) try {
  call();
  return false;
} catch (const bf::InvalidArgument& error) {
  return std::string_view{error.what()}.find(cause) != std::string_view::npos;
}

Bits host_fold(bf::Op op, std::initializer_list<Bits> elements) {
  std::vector<float> values;
  for (const Bits bits : elements) values.push_back(opaque(bits));
  return bits_of(bf::host::reduce(values, {op}));
}

void check_host() {
  using enum bf::Op;
  check(host_fold(max, {0x40400000, quiet_nan, one, two}) == quiet_nan, "a maximum keeps a NaN");
  check(host_fold(min, {quiet_nan, two, one}) == one, "a minimum passes over a NaN");
  check(host_fold(min, {quiet_nan}) == quiet_nan, "the minimum of a NaN alone is NaN");
  check(host_fold(min, {}) == infinity, "the minimum of nothing is infinity");
  check(host_fold(max, {}) == (sign | infinity), "the maximum of nothing is minus infinity");
  check(host_fold(sum, {sign, sign}) == sign, "minus zeros add up to minus zero");
  check(host_fold(sum, {least_denormal, least_denormal}) == 2, "sums keep denormals");
  check(host_fold(max, {0, least_denormal}) == least_denormal, "a denormal is above zero");
  check(host_fold(sum, {0x4b800000, one, one, one}) == 0x4b800001, "sums round in pairs");
  std::vector terms{opaque(0x7f000000), opaque(least_denormal), opaque(sign | 0x7f000000)};
  check(bits_of(bf::host::exact_sum(terms)) == least_denormal, "an exact sum keeps a denormal");
  const std::vector<Bits> cells{0, 0};
  bf::host::scatter_add(std::span{terms}.last(2), cells, std::span{terms}.first(1));
  check(bits_of(terms[0]) == least_denormal, "scatter_add keeps a denormal");
  check(bits_of(bf::to_float(bf::Half{1})) == 0x33800000, "the least half is 2^-24");
  check(bf::to_half(opaque(quiet_nan)).bits == 0x7e00, "a NaN stays one as a half");
  const auto index_bytes = [](Bits fraction) {
    return bf::LshIndex::memory_bytes(bf::LshFamily::minhash, 100,
                                      {.reservoir_fraction = opaque(fraction)});
  };
  check(is_refused([&] { index_bytes(quiet_nan); }, "reservoir_fraction"), "a NaN is no fraction");
  check(!is_refused([&] { index_bytes(least_denormal); }, ""), "a denormal is a fraction");
}

bf::vec3f all(Bits bits) { return {opaque(bits), opaque(bits), opaque(bits)}; }

void check_vectors() {
  const bf::vec3f near_one = all(0x3f800800);  // its square is 1 + 2^-11 + 2^-24
  const bf::vec3f large = all(0x4c000000);
  const bf::vec3f least = all(least_denormal);
  check(bits_of((near_one * near_one - all(0x3f801000)).z) == 0, "a vector's products are rounded");
  check(bits_of((all(one) + large - large).z) == 0, "a vector's sums keep their order");
  check(bits_of((all(0x40a00000) / 3).z) == 0x3fd55555, "a vector's quotients are rounded once");
  check(bits_of((-all(0)).z) == sign, "the negative of a zero vector has minus zeros");
  check(bits_of((2 * least).z) == 2, "vectors keep denormals");
  check(bits_of(max(all(one), all(quiet_nan)).z) == quiet_nan, "a vector's maximum keeps a NaN");
  check(bits_of(length(bf::vec2f{opaque(3), opaque(4)})) == 5, "a length may be denormal");
  check(std::bit_cast<std::uint64_t>((bf::vec2d{1, 1} * least.x).y) == 0x36a0000000000000,
        "a denormal float scales a vector of doubles");
  const std::vector points(2, to_point(least));
  check(bits_of(bf::host::reduce(points).z) == 2, "sums of points keep denormals");
}

void check_same_as_kernel(bf::Queue& queue) {
  // Of both signs: near 1, and then denormal.
  std::vector<bf::mat3f> matrices(64);
  Bits state = 1;
  for (std::size_t at = 0; at < 9 * matrices.size(); ++at) {
    state = (state * 1664525) + 1013904223;
    matrices[at / 9].m[at / 3 % 3][at % 3] = opaque((state & 0x807fffff) | (at < 300 ? one : 0));
  }
  bf::Buffer<bf::mat3f> on_device = bf::to_device(queue, matrices);
  const bf::Program program{queue.device(), {"turn", R"(
    #include <bifold/linalg.kernel>
    KERNEL void turn(GLOBAL mat3f* all, u64 n) {
      if (global_id(0) >= n) return;
      const mat3f a = all[global_id(0)];
      const vec3f v = rotate(to_quat(polar(a).rotation), column(a, 0)) * 3 + column(a, 1);
      all[global_id(0)] = add(outer(v, normalize(v)), a);
    })"}};
  program.kernel<bf::Span<bf::mat3f>, std::size_t>("turn")(queue, matrices.size(), on_device,
                                                           matrices.size());
  for (bf::mat3f& a : matrices) {
    const bf::vec3f v = rotate(to_quat(polar(a).rotation), column(a, 0)) * 3 + column(a, 1);
    a = add(outer(v, normalize(v)), a);
  }
  check(
      std::ranges::equal(std::as_bytes(std::span{matrices}),
                         std::as_bytes(std::span<const bf::mat3f>{bf::to_host(queue, on_device)})),
      "the host's linear algebra has a kernel's bits");
}

void check_defaults() {
  const bf::Point3f point{opaque(one), 0, 0};
  check(bits_of(bf::Ray3f{point, point}.t_max) == infinity, "a ray has no end");
  check(bits_of(bf::ClosestPointOptions{}.max_distance) == infinity, "a search has no limit");
}

// The values are refused before any kernel is built.
void check_refusals(bf::Queue& queue, Bits bad) {
  const float value = opaque(bad);
  bf::Buffer<bf::Point3f> points{queue, 1};
  bf::Buffer<bf::ClosestPoint> closest{queue, 1};
  bf::Buffer<float> pixel{queue, 1};
  const bf::ImageView image{pixel, 1, 1};
  const bf::Box3f box{{0, 0, 0}, {1, 1, value}};
  check(is_refused([&] { bf::NeighborGrid{queue, points, 1, {.domain = box}}; }, "the domain's z"),
        "a grid refuses a bad domain");
  check(is_refused([&] { bf::Fluid{queue, {}, 1, {.viscosity = value}}; }, "viscosity"),
        "a fluid refuses a bad viscosity");
  check(is_refused([&] { bf::add_noise(queue, image, image, {.factor = value}); }, "the factor"),
        "noise refuses a bad factor");
  check(is_refused(
            [&] { bf::closest_point(queue, bf::Bvh{}, points, closest, {.max_distance = value}); },
            "max_distance"),
        "a search refuses a bad distance");
}

}  // namespace

int main() try {
  // Unoptimised, these leave weak symbols that always answer as if the value were finite.
  std::cout << "NaN here: isnan " << std::isnan(opaque(quiet_nan)) << ", isfinite "
            << std::isfinite(opaque(quiet_nan)) << '\n';
  check(flushes_denormals(), "this program flushes denormals");
  check_host();
  check_vectors();
  check_defaults();
  bf::Queue queue{bf::default_device()};
  check_refusals(queue, quiet_nan);
  check_refusals(queue, sign | least_denormal);
  if (queue.device().info().strict_arithmetic) check_same_as_kernel(queue);
  check(flushes_denormals(), "Bifold leaves the thread's settings as they were");
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bf::NoDevice& error) {
  std::cout << "skipped: the calls that need a device, as " << error.what() << '\n';
  return failures == 0 ? 77 : EXIT_FAILURE;
}
