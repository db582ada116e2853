// scatter_add sums in local memory if each cell has 8 terms or more: at once if the cells are few,
// and on a GPU after partitioning millions of terms into bins. Otherwise it uses global atomics if
// all cells fit in its scratch, or else a sort. The cases choose their sizes so as to take each
// route.

#include "terms.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("exact/scatter_add");

template <class Index = u32, class T>
std::vector<T> scatter_added(bf::Queue& queue, const Terms<T>& terms, const std::vector<T>& start,
                             std::size_t offset = 1) {
  Fenced<T> values{queue, terms.values, offset};
  Fenced<Index> cells{queue, converted<Index>(terms.cells), offset / 2};
  Fenced<T> output{queue, start, offset + 2};
  bf::scatter_add(queue, values, cells, output);
  check_bits(values.read(), terms.values);
  check_bits(cells.read(), converted<Index>(terms.cells));
  return output.read();
}

struct Shape {
  std::size_t terms;
  std::size_t cells;
};

/// The sorted route needs thousands of cells, whatever `max_size` is.
Shape sparse_shape(std::size_t terms) { return {terms, 7000 + terms}; }

/// In local memory with all exponents and with a window of them, by atomics, and after a sort.
std::vector<Shape> shapes(std::size_t most_terms = 20'001) {
  const std::size_t terms = std::min(most_terms, max_size());
  const std::size_t fewer = std::min<std::size_t>(terms, 5000);
  return {{terms, 7},
          {terms, std::clamp<std::size_t>(terms / 8, 3, 1400)},
          {fewer, 3 + (fewer / 6)},
          sparse_shape(terms)};
}

/// Checks the same sums on each route, which it reaches by adding cells and zeros.
template <class T>
void check_on_each_route(bf::Queue& queue, const Terms<T>& terms, const std::vector<T>& start,
                         const std::vector<T>& wanted) {
  const auto with = [&](std::size_t terms_a_cell, std::size_t fewest_cells) {
    const std::size_t cells = std::max(start.size() + 1, fewest_cells);
    return Shape{std::max(terms.size(), terms_a_cell * cells), cells};
  };
  // Doubles take atomics with 7 terms a cell only while the cells are few.
  const Shape direct =
      terms.size() < 500'000 ? with(7, terms.size() / 7) : with(12, terms.size() / 12);
  for (const Shape shape : {with(8, 0), with(8, 1400), direct, sparse_shape(terms.size())}) {
    if (shape.terms > std::max(max_size(), terms.size())) continue;
    INFO(shape.terms, " terms in ", shape.cells, " cells");
    Terms<T> padded = terms;
    padded.add(shape.cells - 1, 0, shape.terms - terms.size());
    const std::vector<T> ones(shape.cells, 1);
    check_sums(scatter_added(queue, padded, starting_with(start, ones)),
               starting_with(wanted, ones));
  }
}

TEST_CASE_TEMPLATE("scatter_add gives the known totals in every order", T, f32, f64) {
  bf::Queue queue{device()};
  const std::vector<KnownSum<T>> all = known_sums_in_every_order<T>();
  for (std::size_t first = 0; first < all.size(); first += 32) {
    INFO("from sum ", first);
    std::vector<KnownSum<T>> sums = part_of(all, first, std::min(first + 32, all.size()));
    check_on_each_route(queue, in_own_cells(sums), std::vector<T>(sums.size()), totals_of(sums));

    // The first term is what the output holds.
    std::vector<T> start;
    for (KnownSum<T>& sum : sums) {
      start.push_back(sum.terms.front());
      sum.terms.front() = -T{0};
    }
    check_on_each_route(queue, in_own_cells(sums), start, totals_of(sums));
  }
}

TEST_CASE_TEMPLATE("scatter_add keeps the last bit of a term at every exponent", T, f32, f64) {
  bf::Queue queue{device()};
  const std::vector<KnownSum<T>> sums = sums_at_every_exponent<T>();
  check_on_each_route(queue, in_own_cells(sums), std::vector<T>(sums.size()), totals_of(sums));
}

TEST_CASE_TEMPLATE("in scatter_add an element with no term keeps its bits", T, f32, f64) {
  bf::Queue queue{device()};
  const T marked_nan = std::bit_cast<T>(~BitsOf<T>{0} << 3U);
  const T signaling = std::numeric_limits<T>::signaling_NaN();
  const T nan = std::numeric_limits<T>::quiet_NaN();
  const T least = std::numeric_limits<T>::denorm_min();
  const std::vector<T> start{-T{0}, -T{0}, -T{0}, -T{0}, marked_nan, marked_nan, signaling, least};
  const Terms<T> terms{{1, -1, -T{0}, 0, 0}, {1, 1, 2, 3, 5}};
  check_on_each_route(queue, terms, start, {-T{0}, 0, 0, 0, marked_nan, nan, signaling, least});
  check_on_each_route(queue, {}, start, start);
  CHECK(scatter_added<u32, T>(queue, {}, {}).empty());
}

TEST_CASE_TEMPLATE("scatter_add is exact however the terms share cells", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{1};
  for (const auto [count, cell_count] : shapes()) {
    for (std::size_t i = 0; i < mixes.size(); ++i) {
      INFO(count, " terms of mix ", i, " in ", cell_count, " cells");
      const auto cells = random_cells(generator, sharings.at(i % 4), count, cell_count);
      const Terms<T> terms = random_terms<T>(generator, mixes.at(i), cells);
      const std::vector<T> start =
          i % 2 == 0 ? random_values<T>(cell_count) : std::vector<T>(cell_count, -T{0});
      const std::vector<T> wanted = sums_of(terms, start);
      check_sums(scatter_added(queue, terms, start, i), wanted);
      check_bits(scatter_added(queue, shuffled(generator, terms), start), wanted);
    }
  }
}

TEST_CASE_TEMPLATE("scatter_add is exact for any number of cells", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{2};
  const std::size_t count = std::min<std::size_t>(max_size(), 24'000);
  // For so many terms, the routes change after 3000 cells, and after 3037 doubles or 20353 floats.
  for (const std::size_t cell_count :
       sizes({1,    2,    31,   32,   33,   62,   455,    456,    1024,   1025,
              2049, 2700, 3000, 3001, 3037, 3038, 20'353, 20'354, 65'536, 65'537})) {
    INFO(cell_count, " cells");
    const auto cells = random_cells(generator, Sharing::scattered, count, cell_count);
    const Terms<T> terms = random_terms<T>(generator, Mix::ordinary, cells);
    const std::vector<T> start = random_values<T>(cell_count);
    check_sums(scatter_added(queue, terms, start), sums_of(terms, start));
  }
}

TEST_CASE_TEMPLATE("scatter_add is exact when the first terms are unlike the rest", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{3};
  using Limits = std::numeric_limits<T>;
  const std::size_t count = std::min<std::size_t>(max_size(), 40'000);
  const std::size_t cell_count = std::min<std::size_t>(count / 8, 1024);
  for (const T first :
       {T{0}, Limits::denorm_min(), T{0x1p-40}, T{0x1p40}, Limits::max(), Limits::infinity()}) {
    CAPTURE(first);
    Terms<T> terms = random_terms<T>(
        generator, Mix::ordinary, random_cells(generator, Sharing::scattered, count, cell_count));
    for (std::size_t i = 0; i < count / 2; ++i) {
      terms.values[i] = i % 2 == 0 ? first : -first;
      terms.cells[i] = std::isinf(first) ? 0 : terms.cells[i - (i % 2)];
    }
    const std::vector<T> start(cell_count);
    check_sums(scatter_added(queue, terms, start), sums_of(terms, start));
  }
}

TEST_CASE_TEMPLATE("scatter_add sums runs of any length among many cells", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{4};
  const std::vector<T> start = random_values<T>(sparse_shape(4000).cells);
  std::vector<u32> cells;
  auto cell = static_cast<u32>(start.size());
  for (const std::size_t length : {69U, 1U, 67U, 68U, 69U, 69U, 70U, 2U, 135U, 136U, 137U, 3000U}) {
    if (cells.size() + length <= max_size()) cells.insert(cells.end(), length, --cell);
  }
  for (const Mix mix : mixes) {
    const Terms<T> terms = shuffled(generator, random_terms<T>(generator, mix, cells));
    check_sums(scatter_added(queue, terms, start), sums_of(terms, start));
  }
}

TEST_CASE_TEMPLATE("[large] no word of scatter_add overflows unseen", T, f32, f64) {
  bf::Queue queue{device()};
  const Terms<T> terms = terms_that_carry<T>(sizeof(T) == 4 ? 600 : 4200);
  const std::vector<T> start(128);
  check_on_each_route(queue, terms, start, sums_of(terms, start));
}

/// `count` copies of `term` go to one cell, and then all but one are taken back, on each route.
template <class T>
void check_one_full_cell(T term, std::size_t count) {
  bf::Queue queue{device()};
  bf::Buffer<T> values{queue, (2 * count) - 1};
  bf::fill(queue, values.subspan(0, count), term);
  bf::fill(queue, values.subspan(count), -term);
  bf::Buffer<u32> cells{queue, values.size()};
  bf::fill(queue, cells, 1);
  ExactSum<T> all;
  all.add(term, count);
  for (const std::size_t cell_count : {3U, 100'000U, (1U << 22U) + 1}) {
    INFO(cell_count, " cells");
    bf::Buffer<T> output{queue, cell_count};
    bf::fill(queue, output, 0);
    bf::scatter_add(queue, values, cells, output);
    check_sums(bf::to_host(queue, output.subspan(0, 3)), {0, term, 0});
    bf::fill(queue, output, 0);
    bf::scatter_add(queue, values.subspan(0, count), cells.subspan(0, count), output);
    check_sums(bf::to_host(queue, output.subspan(0, 3)), {0, all.rounded(), 0});
  }
}

TEST_CASE_TEMPLATE("[large] in scatter_add millions of the largest terms cancel", T, f32, f64) {
  check_one_full_cell(-std::numeric_limits<T>::max(), std::size_t{1} << 21U);
}

TEST_CASE_TEMPLATE("[slow] scatter_add takes 2^26 terms in one cell", T, f32, f64) {
  check_one_full_cell(just_below<T>(1), std::size_t{1} << 26U);
  device().release_cached_memory();
}

TEST_CASE_TEMPLATE("[slow] scatter_add is exact for millions of cells", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{5};
  // The cells repeat a few thousand sums, so that the reference is quick.
  constexpr std::size_t period = 4099;
  constexpr std::size_t most = (std::size_t{1} << 24U) / sizeof(T);  // for atomics
  constexpr std::size_t each = sizeof(T) == 4 ? 4 : 13;
  const auto sums = tabulated(period, [&](std::size_t i) {
    const std::vector<T> terms = random_terms<T>(generator, mixes.at(i % mixes.size()), each);
    return KnownSum<T>{terms, sum_of(terms)};
  });
  for (const std::size_t cell_count : {most, most + 1}) {
    Terms<T> terms;
    for (std::size_t i = 0; i < each * cell_count; ++i) {
      const std::size_t cell = i * 7 % cell_count;
      terms.add(cell, sums[cell % period].terms[i / cell_count]);
    }
    check_sums(scatter_added(queue, terms, std::vector<T>(cell_count)),
               tabulated(cell_count, [&](std::size_t i) { return sums[i % period].total; }));
  }
  device().release_cached_memory();
}

/// Enough terms for a GPU to partition them. One has a bad index, and the last do not count.
template <class T>
void check_partitioned(Generator& generator, Shape shape, Sharing sharing, Mix mix) {
  bf::Queue queue{device()};
  INFO(shape.terms, " terms in ", shape.cells, " cells");
  Terms<T> terms =
      random_terms<T>(generator, mix, random_cells(generator, sharing, shape.terms, shape.cells));
  const std::size_t wrong = shape.terms / 3;
  terms.values[wrong] = 0;
  terms.cells[wrong] = terms.cells[wrong + 1];
  const std::vector<T> start(shape.cells, -T{0});
  const std::vector<T> wanted = sums_of(terms, start);

  terms.values[wrong] = 1;
  terms.cells[wrong] = static_cast<u32>(shape.cells);
  terms.add(0, 1, 10'000);
  Fenced<T> values{queue, terms.values, 1};
  Fenced<u32> cells{queue, terms.cells, 2};
  Fenced<T> output{queue, start, 3};
  const bf::Buffer<u64> count = bf::to_device(queue, std::vector<u64>{shape.terms});
  CHECK_FAULT(
      queue, "scatter_add: an index is outside the output", wrong,
      bf::scatter_add(queue, bf::counted(values, count), bf::counted(cells, count), output));
  check_sums(output.read(), wanted);
}

TEST_CASE_TEMPLATE("[large] scatter_add is exact for millions of terms in thousands of cells", T,
                   f32, f64) {
  Generator generator{9};
  constexpr std::size_t count = (std::size_t{1} << 21U) + 77;
  check_partitioned<T>(generator, {count, 100'001}, Sharing::scattered, Mix::spoiled);
  check_partitioned<T>(generator, {count, 9001}, Sharing::crowded, Mix::one_sign);
}

TEST_CASE_TEMPLATE("[slow] scatter_add is exact for the most cells that it partitions", T, f32,
                   f64) {
  Generator generator{10};
  constexpr std::size_t most = (std::size_t{1} << 23U) / sizeof(T);
  constexpr std::size_t count = (std::size_t{20} << 20U) + 1;
  check_partitioned<T>(generator, {count, most - 1}, Sharing::scattered, Mix::ordinary);
  device().release_cached_memory();
}

template <class T, class Index>
void check_bad_indices(std::initializer_list<Index> wrong_ones,
                       const std::vector<Shape>& routes = shapes()) {
  bf::Queue queue{device()};
  Generator generator{6};
  const std::string cause = "scatter_add: an index is outside the output";
  for (const auto [count, cell_count] : routes) {
    Terms<T> terms = random_terms<T>(generator, Mix::ordinary,
                                     random_cells(generator, Sharing::crowded, count, cell_count));
    const bf::Buffer<T> values = bf::to_device(queue, terms.values);
    const std::vector<T> start = random_values<T>(cell_count);
    check_sums(scatter_added<Index>(queue, terms, start), sums_of(terms, start));

    std::vector<Index> cells = converted<Index>(terms.cells);
    terms.values[count / 2] = terms.values.back() = 0;
    const std::vector<T> wanted = sums_of(terms, start);
    std::vector<Index> all_wrong{wrong_ones};
    all_wrong.push_back(static_cast<Index>(cell_count));
    for (const Index wrong : all_wrong) {
      INFO("the index ", wrong, " among ", cell_count, " cells");
      cells[count / 2] = cells.back() = wrong;
      Fenced<T> output{queue, start, 40};
      CHECK_FAULT(queue, cause, count / 2,
                  bf::scatter_add(queue, values, bf::to_device(queue, cells), output));
      check_bits(output.read(), wanted);
    }
    CHECK_FAULT(queue, cause, 0,
                bf::scatter_add(queue, values, bf::to_device(queue, cells), bf::Span<T>{}));
  }
}

TEST_CASE("in scatter_add an index of any type that is out of range faults and adds nothing") {
  check_bad_indices<f32, u32>({~0U, 1U << 31U, (1U << 24U) + 1});
  check_bad_indices<f32, i64>({-1, -(i64{1} << 32U), (i64{1} << 32U) + 1});
  // Each type compiles each route anew.
  check_bad_indices<f32, i32>({-1, std::numeric_limits<i32>::min()}, {shapes()[2]});
  check_bad_indices<f32, u64>({~u64{0}, (u64{1} << 32U) + 1}, {shapes()[2]});
}

TEST_CASE("in a scatter_add of f64 an index that is out of range faults and adds nothing") {
  check_bad_indices<f64, u32>({~0U});
}

TEST_CASE_TEMPLATE("scatter_add takes only the terms and the cells that count", T, f32, f64) {
  bf::Queue queue{device()};
  Generator generator{7};
  for (const auto [capacity, room] : shapes()) {
    for (const std::size_t count : {std::size_t{0}, std::size_t{1}, capacity / 3, capacity}) {
      INFO(count, " of ", capacity, " terms in ", room, " cells");
      const std::size_t cell_count = room - 2;
      const Terms<T> terms = random_terms<T>(
          generator, Mix::cancelling, random_cells(generator, Sharing::crowded, count, cell_count));
      // What lies beyond the count would spoil a cell, or raise a fault.
      const auto stray = tabulated(capacity, [](std::size_t i) { return i % 2 == 0 ? 0U : ~0U; });
      Fenced<T> values{queue, starting_with(terms.values, std::vector<T>(capacity, NAN)), 1};
      Fenced<u32> cells{queue, starting_with(terms.cells, stray), 3};
      const std::vector<T> start = random_values<T>(room);
      Fenced<T> output{queue, start, 1};
      const bf::Buffer<u32> counts =
          bf::to_device(queue, converted<u32>(std::vector{count, cell_count, cell_count - 1}));
      const auto add_to = [&](const auto& target) {
        bf::scatter_add(queue, bf::counted(values, counts.subspan(0, 1)),
                        bf::counted(cells, counts.subspan(0, 1)), target);
      };
      add_to(bf::counted(output, counts.subspan(1, 1)));
      check_sums(output.read(), sums_of(terms, start));

      const auto last = std::ranges::find(terms.cells, cell_count - 1);
      if (last == terms.cells.end()) continue;
      bf::upload(queue, start, output);
      CHECK_FAULT(queue, "scatter_add: an index is outside the output", last - terms.cells.begin(),
                  add_to(bf::counted(output, counts.subspan(2, 1))));
      check_bits(part_of(output.read(), cell_count - 1, room),
                 part_of(start, cell_count - 1, room));
    }
  }
}

TEST_CASE("scatter_add refuses wrong sizes and overlaps") {
  bf::Queue queue{device()};
  bf::Buffer<f32> values = bf::to_device(queue, std::vector<f32>{1, 2, 3, 4});
  const bf::Buffer<u32> cells = bf::to_device(queue, std::vector<u32>{0, 0, 0});
  CHECK_REFUSED(bf::InvalidArgument,
                "scatter_add: the index span holds 3 elements, but the value span has 2",
                bf::scatter_add(queue, values.subspan(0, 2), cells, values.subspan(2)));
  CHECK_REFUSED(bf::InvalidArgument, "scatter_add: the value span and the output overlap",
                bf::scatter_add(queue, values.subspan(0, 3), cells, values.subspan(2)));
  CHECK_REFUSED(bf::InvalidArgument, "scatter_add: the value span and the output overlap",
                bf::scatter_add(queue, values.subspan(1), cells, values.subspan(1)));
  check_bits(bf::to_host(queue, values), {1, 2, 3, 4});
}

TEST_CASE_TEMPLATE("[own scratch] [large] scatter_add takes at most 48 bytes a term", T, f32, f64) {
  bf::Queue queue{device()};
  constexpr std::size_t count = 600'000;
  bf::Buffer<T> values{queue, count};
  bf::fill(queue, values, 1);
  // The most cells that take atomics, and the shortest runs that need a cell after a sort.
  for (const auto [run, cell_count] :
       {Shape{1, 1}, Shape{1, 1024}, Shape{1, count * 46 / 536}, Shape{1, count * 46 / 80},
        Shape{1, count}, Shape{69, count}, Shape{1, 10 * count}}) {
    INFO("runs of ", run, " in ", cell_count, " cells");
    std::vector<u32> cells(count);
    std::vector<T> wanted(cell_count);
    for (std::size_t i = 0; i < count; ++i)
      ++wanted[cells[i] = static_cast<u32>(i / run % cell_count)];
    const bf::Buffer<u32> on_device = bf::to_device(queue, cells);
    bf::Buffer<T> output{queue, cell_count};
    bf::fill(queue, output, 0);
    CHECK_LE(scratch_of([&] { bf::scatter_add(queue, values, on_device, output); }),
             (48 * count) + (1U << 20U));
    check_bits(bf::to_host(queue, output), wanted);
  }
}

TEST_CASE(
    "[small allocations] scatter_add takes terms that fill over half of the largest allocation") {
  bf::Queue queue{device()};
  constexpr std::size_t cell_count = 65'536;
  const std::size_t each =
      (device().info().max_allocation_bytes / 2 / sizeof(f32) / cell_count) + 1;
  bf::Buffer<f32> values{queue, each * cell_count};
  bf::fill(queue, values, 1);
  bf::Buffer<u32> cells{queue, values.size()};
  bf::transform(queue, bf::Expression{"index % 65536"}, cells);
  bf::Buffer<f32> output = bf::to_device(queue, std::vector<f32>(cell_count));
  bf::scatter_add(queue, values, cells, output);
  check_bits(bf::to_host(queue, output), std::vector(cell_count, static_cast<f32>(each)));
}

TEST_CASE("[own scratch] a scatter_add that is short of memory changes nothing") {
  bf::Queue queue{device()};
  Generator generator{8};
  for (const auto [count, cell_count] : shapes()) {
    const Terms<f32> terms = random_terms<f32>(
        generator, Mix::ordinary, random_cells(generator, Sharing::crowded, count, cell_count));
    const std::vector<f32> start = random_values<f32>(cell_count);
    const bf::Buffer<f32> values = bf::to_device(queue, terms.values);
    const bf::Buffer<u32> cells = bf::to_device(queue, terms.cells);
    bf::Buffer<f32> output = bf::to_device(queue, start);
    for (std::size_t room = 0;; room += (room / 4) + 512) {
      try {
        const Squeeze squeeze{room};
        bf::scatter_add(queue, values, cells, output);
        break;
      } catch (const bf::OutOfMemory& error) {
        CHECK(contains(error.what(), "scatter_add: "));
        check_bits(bf::to_host(queue, output), start);
      }
    }
    check_bits(bf::to_host(queue, output), sums_of(terms, start));
  }
}

TEST_CASE_TEMPLATE("[random] scatter_add agrees with wide integers", T, f32, f64) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t most = generator.size(50'000);
    std::vector<Shape> routes = shapes(std::max<std::size_t>(most, 56));
    routes.push_back({most, 1 + generator.size(50'000)});
    for (const auto [count, cell_count] : routes) {
      const Sharing sharing = sharings.at(generator.below(sharings.size()));
      const Mix mix = mixes.at(generator.below(mixes.size()));
      const Terms<T> terms =
          random_terms<T>(generator, mix, random_cells(generator, sharing, count, cell_count));
      const std::vector<T> start =
          generator.toss() ? generator.keys<T>(cell_count) : std::vector<T>(cell_count);
      check_sums(scatter_added(queue, terms, start, generator.offset()), sums_of(terms, start));
    }
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
