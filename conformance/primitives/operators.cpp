#include <complex>

#include "affine.hpp"
#include "harness/reference.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/operators");

/// Elements `begin` up to `end`, and whether each step joined neighbours in order.
template <std::size_t Padding>
struct Chain {
  u32 begin;
  u32 end;
  std::array<u32, Padding> sound;
};

template <std::size_t Sums>
struct Padded {
  u8 last;
  std::array<u64, Sums> sums;
  u16 count;

  friend bool operator==(const Padded&, const Padded&) = default;
};

struct Rgb {
  u8 r, g, b;
};

enum class Level : i32 { low = -4, high = 9 };

}  // namespace
}  // namespace conformance

template <std::size_t Padding>
inline constexpr std::string_view bifold::dialect_name<conformance::Chain<Padding>> = "Node";
template <std::size_t Sums>
inline constexpr std::string_view bifold::dialect_name<conformance::Padded<Sums>> = "Padded";
template <>
inline constexpr std::string_view bifold::dialect_name<conformance::Rgb> = "Rgb";
TYPE_TO_STRING_AS("12 bytes", conformance::Chain<1>);
TYPE_TO_STRING_AS("32 bytes", conformance::Chain<6>);
TYPE_TO_STRING_AS("256 bytes", conformance::Chain<62>);
TYPE_TO_STRING_AS("24 bytes", conformance::Padded<1>);
TYPE_TO_STRING_AS("48 bytes", conformance::Padded<4>);

namespace conformance {
namespace {

// Both scans, their total and the reduction.
template <class In, class T>
void check_folds(bf::Queue& queue, const std::vector<In>& values,
                 const bf::ReduceOptions<T>& options, const std::vector<T>& wanted,
                 std::size_t offset = 0) {
  INFO(values.size(), " elements at offset ", offset);
  Fenced<In> input{queue, values, offset};
  Fenced<T> output{queue, std::vector<T>(values.size()), offset};
  Fenced<T> total{queue, random_values<T>(1), 1};
  bf::inclusive_scan(queue, input, output, {options.op, options.initial});
  check_result(output.read(), inclusive_part(wanted));
  bf::exclusive_scan(queue, input, output, {options.op, options.initial, total.span()});
  check_result(output.read(), exclusive_part(wanted));
  check_result(total.read(), {wanted.back()});
  check_result<T>({bf::reduce<T>(queue, input, options)}, {wanted.back()});
}

void check_composition(bf::Queue& queue, std::size_t size, const std::optional<Affine>& initial,
                       std::size_t offset) {
  const std::vector<Affine> maps = random_maps(size);
  check_folds<Affine, Affine>(queue, maps, {composition(), initial},
                              prefixes_by(maps, then, initial, Affine{}, false), offset);
}

TEST_CASE("maps compose from left to right") {
  bf::Queue queue{device()};
  bf::Buffer<Affine> maps = bf::to_device(queue, std::vector<Affine>{{2, 1}, {3, 0}, {1, 5}});
  CHECK(bf::reduce(queue, maps, {.op = composition()}) == Affine{6, 8});
  bf::inclusive_scan(queue, maps, maps, {.op = composition()});
  check_bits(bf::to_host(queue, maps), {{2, 1}, {6, 3}, {6, 8}});
}

TEST_CASE("a user's operator is applied in the documented order with or without an initial value") {
  bf::Queue queue{device()};
  for (const std::size_t size : scan_sizes()) {
    check_composition(queue, size, std::nullopt, size % 3);
    check_composition(queue, size, Affine{0.75F, 3}, 0);
  }
  check_composition(queue, 0, std::nullopt, 0);
  check_composition(queue, 0, Affine{2, 3}, 0);
}

TEST_CASE("[large] a user's operator keeps its order across every level of tiles") {
  bf::Queue queue{device()};
  check_composition(queue, 5'300'001, std::nullopt, 0);
}

// Its names are those of things in the library's own kernels, which must not show.
TEST_CASE_TEMPLATE("an operator without an identity only ever joins neighbours", T, Chain<1>,
                   Chain<6>, Chain<62>) {
  bf::Queue queue{device()};
  const std::string text = "#define TILE " + std::to_string(T{}.sound.size()) + R"(
    #define total (1U)
    typedef struct { u32 begin, end, sound[TILE]; } Node;
    typedef Node Bounds, Input, T;
    KERNEL void scan(GLOBAL Node* unused) {}
    DEVICE bool join(Bounds a, Input b) { return a.end == b.begin; }
    DEVICE T combine(T a, T b) {
      for (u32 i = 0; i < TILE; ++i) a.sound[i] &= join(a, b) ? b.sound[i] * total : 0;
      a.end = b.end;
      return a;
    })";
  const auto link = [](std::size_t begin, std::size_t end) {
    T made{static_cast<u32>(begin), static_cast<u32>(end), {}};
    std::iota(made.sound.begin(), made.sound.end(), 1U);
    return made;
  };
  for (const std::size_t size : sizes({1, 33, 257, 513, 1025, 2049, 4097, 70'001})) {
    std::vector<T> wanted = tabulated(size + 1, [&](std::size_t m) { return link(5, m + 5); });
    wanted.front() = {};
    check_folds<T, T>(queue, tabulated(size, [&](std::size_t i) { return link(i + 5, i + 6); }),
                      {bf::Operator{"combine(a, b)", {"fold.kernel", text}}}, wanted, size % 2);
  }

  // A kernel chooses between the initial value, which is a parameter, and a prefix in memory.
  const bf::Operator join{"combine(a, b)", {"fold.kernel", text}};
  for (const std::size_t size : sizes({0, 3, 1025})) {
    const std::vector<T> links = tabulated(size, [&](std::size_t i) { return link(i + 5, i + 6); });
    const std::vector<T> wanted =
        tabulated(size + 1, [&](std::size_t m) { return link(2, m + 5); });
    check_bits<T>({bf::reduce<T>(queue, bf::to_device(queue, links), {join, link(2, 5)})},
                  {wanted.back()});
    bf::Buffer<T> scanned = bf::to_device(queue, links);
    bf::exclusive_scan(queue, scanned, scanned, {join, link(2, 5)});
    check_bits(bf::to_host(queue, scanned), exclusive_part(wanted));
  }
}

// Padding has no defined bits, so these results stay out of the digest.
TEST_CASE_TEMPLATE("a struct with padding scans whole and by key", T, Padded<1>, Padded<4>) {
  bf::Queue queue{device()};
  const std::string text = "#define SUMS " + std::to_string(T{}.sums.size()) + R"(
    typedef struct { u8 last; u64 sums[SUMS]; u16 count; } Padded;
    DEVICE Padded added(Padded a, Padded b) {
      for (u32 i = 0; i < SUMS; ++i) b.sums[i] += a.sums[i];
      b.count += a.count;
      return b;
    })";
  const bf::Operator add{"added(a, b)", {"padded.kernel", text}};
  const auto added = [](const T& a, T b) {
    std::ranges::transform(a.sums, b.sums, b.sums.begin(), std::plus{});
    b.count = static_cast<u16>(a.count + b.count);
    return b;
  };
  for (const std::size_t size : sizes({3, 2500})) {
    const std::vector<T> values = random_values<T>(size);
    const std::vector<T> wanted = inclusive_part(prefixes_by(values, added, {}, T{}, true));
    const bf::Buffer<T> input = bf::to_device(queue, values);
    bf::Buffer<T> whole{queue, size};
    bf::Buffer<T> by_key{queue, size};
    bf::inclusive_scan(queue, input, whole, {.op = add});
    bf::inclusive_scan_by_key(queue, bf::to_device(queue, std::vector<u32>(size)), input, by_key,
                              {.op = add});
    CHECK(bf::to_host(queue, whole) == wanted);
    CHECK(bf::to_host(queue, by_key) == wanted);
    CHECK(bf::reduce(queue, input, {.op = add}) == wanted.back());
  }
}

TEST_CASE("a struct of three bytes scans at any offset") {
  bf::Queue queue{device()};
  const bf::Operator mix{"mixed(a, b)", {"rgb", R"(
    typedef struct { u8 r, g, b; } Rgb;
    DEVICE Rgb mixed(Rgb a, Rgb b) { a.r += b.r; a.g ^= b.g; a.b = b.b; return a; })"}};
  const auto mixed = [](Rgb a, Rgb b) {
    return Rgb{static_cast<u8>(a.r + b.r), static_cast<u8>(a.g ^ b.g), b.b};
  };
  for (const std::size_t size : sizes({2, 4097, 20'000})) {
    const std::vector<Rgb> values = random_values<Rgb>(size);
    check_folds<Rgb, Rgb>(queue, values, {mix}, prefixes_by(values, mixed, {}, Rgb{}, true),
                          size % 16);
  }
}

TEST_CASE("an operator on numbers needs no definitions") {
  bf::Queue queue{device()};
  const std::vector<u32> values = random_values<u32>(std::min<std::size_t>(max_size(), 9000));
  check_folds<u32, u32>(queue, values, {bf::Operator{"a ^ b  // parity"}},
                        prefixes_by(values, std::bit_xor{}, {}, 0U, true));
}

TEST_CASE("complex numbers have a sum that keeps -0") {
  using Complex = std::complex<f32>;
  bf::Queue queue{device()};
  const std::vector<f32> parts = random_values<f32>(std::min<std::size_t>(max_size(), 9000) + 1);
  const auto values =
      tabulated(parts.size() - 1, [&](std::size_t i) { return Complex{parts[i], -0.0F}; });
  check_folds<Complex, Complex>(queue, values, {},
                                prefixes_by(values, std::plus{}, {}, Complex{}, false), 1);
}

TEST_CASE("an enumeration has its integer's order") {
  bf::Queue queue{device()};
  const bf::Buffer<Level> levels = bf::to_device(queue, std::vector{Level::high, Level::high});
  CHECK(bf::reduce(queue, levels, {.op = bf::Op::min}) == Level::high);
}

template <class In, class Out>
void check_widening(bf::Op op) {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 3, 4096, 8193, 140'001})) {
    const std::vector<In> values = random_values<In>(size, size);
    check_folds<In, Out>(queue, values, {op}, prefixes(converted<Out>(values), op), size % 5);
  }
}

TEST_CASE("narrow integers are combined in the output's type") {
  check_widening<u8, u32>(bf::Op::sum);
  check_widening<i16, i64>(bf::Op::sum);
  check_widening<i8, f32>(bf::Op::sum);
}

TEST_CASE("narrow integers wrap and compare in their own type") {
  check_widening<i8, i8>(bf::Op::sum);
  check_widening<u16, u16>(bf::Op::min);
}

TEST_CASE("f32 is summed in f64 if the output is") { check_widening<f32, f64>(bf::Op::sum); }

TEST_CASE("a transformed scan or reduction has the bits of the two steps apart") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 5, 4096, 70'001})) {
    const std::vector<f32> x = random_values<f32>(size);
    const std::vector<u8> w = random_values<u8>(size);
    const std::vector<f32> wanted = prefixes(tabulated(size, [&](std::size_t i) {
      return (x[i] * static_cast<f32>(w[i])) + (0.3F * static_cast<f32>(i));
    }));
    Fenced<f32> on_device{queue, x, 3};
    const bf::Expression terms{"x * w + c * index",
                               {{"x", on_device}, {"w", bf::to_device(queue, w)}, {"c", 0.3F}}};
    check_result<f32>({bf::transform_reduce<f32>(queue, terms)}, {wanted.back()});
    Fenced<f32> output{queue, x};
    bf::transform_exclusive_scan(queue, terms, output);
    check_result(output.read(), exclusive_part(wanted));
    bf::transform_inclusive_scan(queue, terms, on_device);
    check_result(on_device.read(), inclusive_part(wanted));
  }
}

TEST_CASE("an expression makes the structs that an operator combines") {
  bf::Queue queue{device()};
  const bf::Buffer<u8> digits = bf::to_device(queue, std::vector<u8>{4, 0, 9, 6});
  const bf::Expression horner{"affine(10, d)", {{"d", digits}}, affine_source};
  CHECK(bf::transform_reduce<Affine>(queue, horner, {composition()}) == Affine{10'000, 4096});
}

TEST_CASE("[huge] bytes sum past 2^32") {
  bf::Queue queue{device()};
  bf::Buffer<u8> ones{queue, (std::size_t{1} << 32U) + 5};
  bf::fill(queue, ones, 1);
  CHECK_EQ(bf::reduce<u64>(queue, ones), 4'294'967'301);
}

TEST_CASE("an operator that cannot work is refused with the cause") {
  bf::Queue queue{device()};
  bf::Buffer<Affine> maps = bf::to_device(queue, std::vector<Affine>{{2, 1}, {3, 0}});
  const auto scan_by = [&](const bf::Operator& op) { bf::inclusive_scan(queue, maps, maps, {op}); };
  CHECK_REFUSED(bf::InvalidArgument, "inclusive_scan: Affine has no built-in sum",
                scan_by(bf::Op::sum));
  CHECK_REFUSED(bf::InvalidArgument, "inclusive_scan: the expression \"a; b\" holds `;`",
                scan_by(bf::Operator{"a; b"}));
  CHECK_REFUSED(bf::BuildError, "Affine_must_be_8_bytes_aligned_to_4",
                scan_by(bf::Operator{"a", {"wrong", "typedef struct { f32 a, b, c; } Affine;"}}));
  check_bits(bf::to_host(queue, maps), {{2, 1}, {3, 0}});

  CHECK_REFUSED(bf::InvalidArgument, "c32 has no built-in order",
                bf::reduce(queue, bf::Span<std::complex<f32>>{}, {.op = bf::Op::max}));
  CHECK_REFUSED(bf::InvalidArgument,
                "the elements have 260 bytes, but an operator takes at most 256",
                bf::reduce(queue, bf::Span<Chain<63>>{}, {bf::Operator{"a"}}));
  CHECK_REFUSED(bf::InvalidArgument, "transform_reduce: no operand is a span",
                bf::transform_reduce<u32>(queue, "index"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
