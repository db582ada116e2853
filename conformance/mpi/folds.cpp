#include "primitives/affine.hpp"
#include "spread.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("mpi/folds");

// An inclusive scan, an exclusive one with a total, and a reduction, for each split.
template <class In, class T>
void check_folds(const std::vector<In>& values, const std::vector<T>& wanted,
                 const bf::ReduceOptions<T>& options) {
  bf::Queue queue{device()};
  for (const Split& split : splits(values.size())) {
    INFO(values.size(), " elements, of which this rank's start at ", split[rank()]);
    Fenced<In> input{queue, own_part(values, split), 1};
    Fenced<T> output{queue, std::vector<T>(input.span().size()), 3};
    bf::mpi::inclusive_scan(queue, world(), input, output, {options.op, options.initial});
    check_result(whole(output.read()), inclusive_part(wanted));

    Fenced<T> total{queue, {T{}}};
    bf::mpi::reduce(queue, world(), input, total, options);
    check_result(total.read(), {wanted.back()});
    check_result<T>({bf::mpi::reduce<T>(queue, world(), input, options)}, {wanted.back()});

    bf::fill(queue, total, T{});
    const bf::ScanOptions<T> with_total{options.op, options.initial, total.span()};
    if constexpr (std::same_as<In, T>) {
      bf::mpi::exclusive_scan(queue, world(), input, input, with_total);
      check_result(whole(input.read()), exclusive_part(wanted));
    } else {
      bf::mpi::exclusive_scan(queue, world(), input, output, with_total);
      check_result(whole(output.read()), exclusive_part(wanted));
    }
    check_result(total.read(), {wanted.back()});
  }
}

TEST_CASE("[strict] float sums have the bits of one device however they are split") {
  for (const std::size_t size : sizes({0, 1, 2, 7, 64, 1000, 4097, 100'003})) {
    const std::vector<f32> values = random_values<f32>(size, size);
    const std::optional<f32> initial = size % 2 == 0 ? std::nullopt : std::optional{0.1F};
    check_folds(values, prefixes(values, bf::Op::sum, initial), {bf::Op::sum, initial});
  }
}

TEST_CASE("[large] millions of f64 have the bits of one device however they are split") {
  const std::vector<f64> values = random_values<f64>(1'234'567);
  check_folds(values, prefixes(values), {});
}

TEST_CASE("ranks with no elements add no zero to a sum of negative zeros") {
  const std::vector<f32> zeros(3, -0.0F);
  check_folds(zeros, prefixes(zeros), {});
}

TEST_CASE("a minimum over ranks passes over NaNs and keeps the earlier of two zeros") {
  const std::vector<f32> values{NAN, NAN, NAN, 3, NAN, 0.0F, -0.0F, 1, -0.0F};
  check_folds(values, prefixes(values, bf::Op::min), {bf::Op::min});
}

TEST_CASE("sums over ranks may widen") {
  const std::vector<u8> values = random_values<u8>(std::min<std::size_t>(3001, max_size()));
  check_folds(values, prefixes(converted<u64>(values), bf::Op::sum, {1ULL << 40U}),
              {bf::Op::sum, 1ULL << 40U});
}

TEST_CASE(
    "[strict] an operator with no identity that does not commute keeps its order over ranks") {
  for (const std::size_t size : sizes({0, 3, 777})) {
    const std::vector<Affine> maps = random_maps(size);
    for (const std::optional<Affine> initial : {std::optional<Affine>{}, {{0.5F, 3}}})
      check_folds(maps, prefixes_by(maps, then, initial, Affine{}, false),
                  {composition(), initial});
  }
}

TEST_CASE("[strict] expressions, dot products and norms over ranks have the bits of one device") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({0, 1234})) {
    const std::vector<f32> all_x = random_values<f32>(size, 1);
    const std::vector<f32> all_y = random_values<f32>(size, 2);
    const f32 product =
        prefixes(tabulated(size, [&](std::size_t i) { return all_x[i] * all_y[i]; })).back();
    const f32 length = std::sqrt(
        prefixes(tabulated(size, [&](std::size_t i) { return all_x[i] * all_x[i]; })).back());
    for (const Split& split : splits(size)) {
      bf::Buffer<f32> x = bf::to_device(queue, own_part(all_x, split));
      const bf::Buffer<f32> y = bf::to_device(queue, own_part(all_y, split));
      const bf::Expression products{"x * y", {{"x", x}, {"y", y}}};
      bf::Buffer<f32> results{queue, 3};
      bf::mpi::transform_reduce(queue, world(), products, results.subspan(0, 1));
      bf::mpi::dot(queue, world(), x, y, results.subspan(1, 1));
      bf::mpi::norm(queue, world(), x, results.subspan(2));
      check_result(bf::to_host(queue, results), {product, product, length});
      check_result<f32>({bf::mpi::transform_reduce<f32>(queue, world(), products),
                         bf::mpi::dot(queue, world(), x, y), bf::mpi::norm(queue, world(), x)},
                        {product, product, length});
    }
  }
  const bf::Buffer<f32> vast =
      bf::to_device(queue, own_part<f32>({0x3p100F, 0x4p100F}, even_split(2)));
  CHECK_EQ(bf::mpi::norm(queue, world(), vast), 0x5p100F);
}

TEST_CASE("an expression's index counts through the whole array") {
  bf::Queue queue{device()};
  for (const Split& split : splits(14)) {
    const bf::Buffer<u32> x = bf::to_device(queue, own_part(std::vector(14, 2U), split));
    const bf::Expression weighted{"first_index * index", {{"first_index", x}}};
    check_result<u64>({bf::mpi::transform_reduce<u64>(queue, world(), weighted)}, {182});
  }
}

TEST_CASE("[huge] a scan over ranks passes 2^32 elements") {
  bf::Queue queue{device()};
  const std::size_t size = (std::size_t{1} << 32U) + 12'345;
  const Split split = even_split(size);
  bf::Buffer<u32> values{queue, split[rank() + 1] - split[rank()]};
  bf::fill(queue, values, 3);
  CHECK_EQ(bf::mpi::reduce<u64>(queue, world(), values), 3 * size);
  bf::mpi::exclusive_scan(queue, world(), values, values);
  const bf::Expression wrong{"x != (u32)(3 * index)", {{"x", values}}};
  CHECK_EQ(bf::mpi::transform_reduce<u64>(queue, world(), wrong), 0);
  values = {};
  device().release_cached_memory();
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
