#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("hal/dialect");

constexpr f32 nan = std::numeric_limits<f32>::quiet_NaN();
constexpr f32 infinite = std::numeric_limits<f32>::infinity();

// Evaluates each expression once. They see `in`, so that the compiler cannot fold them.
template <class Out, class In>
std::vector<Out> evaluate(const std::vector<In>& in, const std::vector<std::string>& expressions) {
  std::string text = "KERNEL void evaluate(GLOBAL Out* out, GLOBAL const In* in) {\n";
  for (const std::string& expression : expressions) text += "*out++ = " + expression + ";\n";
  bf::Queue queue{device()};
  bf::Buffer<Out> out{queue, expressions.size()};
  const bf::Program program{
      device(), text + "}", {.defines = {{"Out", name_of<Out>()}, {"In", name_of<In>()}}}};
  program.kernel<bf::Span<Out>, bf::Span<const In>>("evaluate")(queue, bf::Range{1}.in_groups_of(1),
                                                                out, bf::to_device(queue, in));
  return bf::to_host(queue, out);
}

TEST_CASE_TEMPLATE("[strict] a product is rounded before it is added unless fma is asked for", T,
                   f32, f64) {
  const T small = std::ldexp(T{1}, -((std::numeric_limits<T>::digits + 1) / 2));
  check_result(evaluate<T, T>({1 + small, 1 + (2 * small)},
                              {"in[0] * in[0] - in[1]", "fma(in[0], in[0], -in[1])"}),
               {0, small * small});
}

TEST_CASE_TEMPLATE("[strict] the promised operations match the host on any bits", T, f32, f64) {
  using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
  const std::size_t count = std::min<std::size_t>(max_size() / 16, 20'000);
  std::vector<T> in = random_values<T>(count + 2);
  const std::vector<Bits> bits = random_values<Bits>(in.size());
  for (std::size_t i = 0; i < count / 2; ++i)
    in[i] = std::bit_cast<T>(i % 7 == 0 ? bits[i] >> 10U : bits[i]);

  std::vector<T> wanted;
  for (std::size_t i = 0; i < count; ++i) {
    const T a = in[i];
    const T b = in[i + 1];
    wanted.insert(wanted.end(),
                  {a + b, a - b, a * b, a / b, std::sqrt(a), std::fma(a, b, in[i + 2]),
                   std::floor(a), std::ceil(a), std::trunc(a), std::rint(a), std::abs(a),
                   std::copysign(a, T{-1}), static_cast<T>(std::bit_cast<Bits>(a))});
  }
  bf::Queue queue{device()};
  bf::Buffer<T> out{queue, wanted.size()};
  const bf::Program program{device(),
                            R"(
    KERNEL void apply(GLOBAL T* out, GLOBAL const T* in, u64 n) {
      const u64 i = global_id(0);
      if (i >= n) return;
      const T a = in[i], b = in[i + 1];
      const T results[13] = {a + b, a - b, a * b, a / b, sqrt(a), fma(a, b, in[i + 2]), floor(a),
                             ceil(a), trunc(a), rint(a), abs(a), copysign(a, (T)-1), (T)bits_of(a)};
      for (u32 k = 0; k < 13; ++k) out[13 * i + k] = results[k];
    })",
                            {.defines = {{"T", name_of<T>()}}}};
  program.kernel<bf::Span<T>, bf::Span<const T>, u64>("apply")(queue, count, out,
                                                               bf::to_device(queue, in), count);
  check_result(bf::to_host(queue, out), wanted);
}

TEST_CASE("[strict] casts between f32 and f64 and to integers match the host") {
  // Doubles of every magnitude that a float can hold, and beyond it at both ends.
  std::vector<f64> in = random_values<f64>(std::min<std::size_t>(max_size() / 4, 3000));
  for (std::size_t i = 0; i < in.size(); ++i) {
    in[i] = std::ldexp(in[i], static_cast<int>(i % 300) - 175);
  }
  std::vector<f64> wanted;
  for (const f64 x : in) {
    const f32 narrow = static_cast<f32>(x);
    wanted.insert(wanted.end(),
                  {narrow, std::abs(x) < 0x1p62 ? static_cast<f64>(static_cast<i64>(x)) : 0,
                   std::abs(narrow) < 0x1p31F ? static_cast<f64>(static_cast<i32>(narrow)) : 0});
  }
  bf::Queue queue{device()};
  bf::Buffer<f64> out{queue, wanted.size()};
  const bf::Program program{device(), R"(
    KERNEL void cast(GLOBAL f64* out, GLOBAL const f64* in, u64 n) {
      const u64 i = global_id(0);
      if (i >= n) return;
      const f32 narrow = (f32)in[i];
      out[3 * i] = narrow;
      out[3 * i + 1] = abs(in[i]) < 0x1p62 ? (f64)(i64)in[i] : 0;
      out[3 * i + 2] = abs(narrow) < 0x1p31f ? (f64)(i32)narrow : 0;
    })"};
  program.kernel<bf::Span<f64>, bf::Span<const f64>, u64>("cast")(
      queue, in.size(), out, bf::to_device(queue, in), in.size());
  check_result(bf::to_host(queue, out), wanted);
}

TEST_CASE("fast arithmetic builds and stays close") {
  bf::Queue queue{device()};
  bf::Buffer<f32> x = bf::to_device(queue, std::vector{3.0F});
  const bf::Program program{device(),
                            "KERNEL void f(GLOBAL f32* x) { *x = sqrt(*x * *x + 16.0f) / *x; }",
                            {.arithmetic = bf::Arithmetic::fast}};
  program.kernel<bf::Span<f32>>("f")(queue, bf::Range{1}.in_groups_of(1), x);
  CHECK_EQ(bf::to_host(queue, x).front(), doctest::Approx{5.0 / 3.0});
}

TEST_CASE_TEMPLATE("saturating conversions clamp floats and send NaN to zero", T, f32, f64) {
  constexpr i64 highest = std::numeric_limits<i64>::max();
  check_result(
      evaluate<i64, T>({-1.5, 3e9F, nan, -infinite, 0x1p63, 255.75},
                       {"saturate_u32(in[0])", "saturate_i32(in[1])", "saturate_i32(in[2])",
                        "saturate_i32(in[0])", "saturate_u32(in[1])", "saturate_i8(in[3])",
                        "saturate_i64(in[3])", "saturate_i64(in[4])", "saturate_u64(in[4]) >> 60",
                        "saturate_u64(-in[3]) >> 60", "saturate_u8(in[5])", "saturate_u16(in[1])"}),
      {0, 2147483647, 0, -1, 3'000'000'000, -128, -highest - 1, highest, 8, 15, 255, 65535});
}

TEST_CASE("saturating conversions clamp integers") {
  check_result(evaluate<i64, i64>(
                   {-1, i64{1} << 40, -40'000},
                   {"saturate_u64(in[0])", "saturate_u8((i32)in[0])", "saturate_i32((u32)in[0])",
                    "saturate_i64((u64)in[0]) >> 60", "saturate_i32(in[1])", "saturate_i32(-in[1])",
                    "saturate_i16(in[2])", "saturate_i32(in[2])"}),
               {0, 0, 2147483647, 7, 2147483647, -2147483648, -32768, -40'000});
}

TEST_CASE("abs keeps its argument's sign type") {
  constexpr i32 lowest = std::numeric_limits<i32>::min();
  check_result(evaluate<i32, i32>({-1, lowest}, {"abs(in[0]) - 5 < 0", "abs((i64)in[0]) - 5 < 0",
                                                 "abs((i8)in[0]) - 5 < 0", "abs(in[1])"}),
               {1, 1, 1, lowest});
}

TEST_CASE("min and max put NaN last and keep the first of a tie") {
  check_result(evaluate<f32, f32>({nan, 1, 0.0F, -0.0F},
                                  {"min(in[0], in[1])", "min(in[1], in[0])", "max(in[0], in[1])",
                                   "max(in[1], in[0])", "min(in[2], in[3])", "min(in[3], in[2])",
                                   "max(in[2], in[3])", "max(in[3], in[2])",
                                   "clamp(in[0], in[2], in[1])", "min(INFINITY, NAN)"}),
               {1, 1, nan, nan, 0.0F, -0.0F, 0.0F, -0.0F, 1, infinite});
}

TEST_CASE("bit functions agree") {
  check_result(
      evaluate<u64, u64>({0, 0x00f0'0000'0000'0101},
                         {"clz(in[0])", "clz((u32)in[0])", "clz(in[1])", "popcount(in[1])",
                          "popcount((u32)in[1])", "mul_hi(in[1], 1UL << 16)",
                          "mul_hi((u32)in[1], 1U << 31)", "bits_of(f32_from_bits((u32)in[1]))"}),
      {64, 32, 8, 6, 2, 0xf0, 128, 0x101});
}

template <class T>
void check_atomics() {
  bf::Queue queue{device()};
  const bf::Program program{device(),
                            R"(
    KERNEL void contend(GLOBAL T* at, u64 n, T unit) {
      LOCAL T shared;
      if (local_id(0) == 0) shared = 0;
      group_barrier();
      if (global_id(0) < n) {
        const T own = ((T)global_id(0) - 100) * unit;
        atomic_add(&shared, unit);
        atomic_sub(at + 1, unit);
        atomic_min(at + 2, own);
        atomic_max(at + 3, own);
        atomic_and(at + 4, own | 1);
        atomic_or(at + 5, own);
        atomic_xor(at + 6, own);
        if (atomic_exchange(at + 7, unit) != unit) atomic_add(at + 8, (T)1);
        if (atomic_compare_exchange(at + 9, (T)5, unit) == 5) atomic_add(at + 8, (T)10);
      }
      group_barrier();
      if (local_id(0) == 0) atomic_add(at, shared);
    })",
                            {.defines = {{"T", name_of<T>()}}}};
  constexpr T count = 333;
  constexpr T unit = T{1} << (sizeof(T) == 8 ? 33 : 3);
  std::vector<T> wanted(10, 5);
  bf::Buffer<T> cells = bf::to_device(queue, wanted);
  program.kernel<bf::Span<T>, u64, T>("contend")(queue, count, cells, count, unit);
  for (T i = 0; i < count; ++i) {
    const T own = (i - 100) * unit;
    wanted = {wanted[0] + unit,
              wanted[1] - unit,
              std::min(wanted[2], own),
              std::max(wanted[3], own),
              wanted[4] & (own | 1),
              wanted[5] | own,
              wanted[6] ^ own,
              unit,
              16,
              unit};
  }
  check_result(bf::to_host(queue, cells), wanted);
}

TEST_CASE_TEMPLATE("32-bit atomics lose no update", T, i32, u32) { check_atomics<T>(); }
TEST_CASE_TEMPLATE("[atomics64] 64-bit atomics lose no update", T, i64, u64) { check_atomics<T>(); }

TEST_CASE("capability macros match the device's info") {
  const bf::DeviceInfo& info = device().info();
  const auto has = [](const std::string& name) {
    return "\n#ifdef BIFOLD_HAS_" + name + "\n1\n#else\n0\n#endif\n";
  };
  check_bits(evaluate<u32, u32>({0}, {has("F64"), has("ATOMICS64"), has("SUBGROUPS")}),
             {u32{info.fp64}, u32{info.atomics64}, u32{info.subgroup_size != 0}});
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
