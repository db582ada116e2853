#include "affine.hpp"
#include "harness/generator.hpp"
#include "harness/reference.hpp"
#include "layouts.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/by_key");

/// `prefixes_of` gives a run's prefixes as if it stood alone.
template <class In, class T, class Prefixes>
void check_by_key(bf::Queue& queue, const Layout& layout, const std::vector<In>& values,
                  const bf::ByKeyOptions<T>& options, const Prefixes& prefixes_of) {
  const Layout runs = runs_in(layout);
  INFO((runs.size() - 1), " runs in ", values.size(), " elements");
  const std::vector<i32> keys = keys_for(layout);
  std::vector<T> inclusive_wanted;
  std::vector<T> exclusive_wanted;
  std::vector<T> totals;
  for (std::size_t run = 0; run + 1 < runs.size(); ++run) {
    const std::vector<T> own = prefixes_of(part_of(values, runs[run], runs[run + 1]));
    inclusive_wanted.insert(inclusive_wanted.end(), own.begin() + 1, own.end());
    exclusive_wanted.insert(exclusive_wanted.end(), own.begin(), own.end() - 1);
    totals.push_back(own.back());
  }

  const std::size_t offset = values.size() % 4;
  Fenced<i32> key_span{queue, keys, offset};
  Fenced<In> value_span{queue, values, offset};
  const std::vector<T> before = random_values<T>(values.size());
  Fenced<T> output{queue, before, offset};
  Fenced<i32> run_keys{queue, keys, 1};
  Fenced<u32> count{queue, {77}};
  bf::reduce_by_key(queue, key_span, value_span, run_keys, output, count, options);
  check_result(count.read(), {static_cast<u32>(totals.size())});
  check_result(output.read(), starting_with(totals, before));
  check_result(run_keys.read(), starting_with(gathered(keys, exclusive_part(runs)), keys));

  bf::inclusive_scan_by_key(queue, key_span, value_span, output, options);
  check_result(output.read(), inclusive_wanted);
  if constexpr (std::same_as<In, T>) {
    bf::exclusive_scan_by_key(queue, key_span, value_span, value_span, options);
    check_result(value_span.read(), exclusive_wanted);
  }
}

template <class In, class T = In>
void check_built_in_by_key(bf::Queue& queue, const Layout& layout, bf::Op op,
                           std::optional<std::type_identity_t<T>> initial = {}) {
  check_by_key<In, T>(
      queue, layout, random_values<In>(layout.back()), {op, initial},
      [&](const std::vector<In>& run) { return prefixes(converted<T>(run), op, initial); });
}

TEST_CASE_TEMPLATE("each run is summed as if it stood alone", T, u32, f32, f64) {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    check_built_in_by_key<T>(queue, layout, bf::Op::sum);
    check_built_in_by_key<T>(queue, layout, bf::Op::sum, T{3});
  }
}

TEST_CASE("runs take minima and widen") {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    check_built_in_by_key<f32>(queue, layout, bf::Op::min);
    check_built_in_by_key<i8, i64>(queue, layout, bf::Op::sum);
  }
}

TEST_CASE("a user's operator starts afresh in each run") {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    check_by_key<Affine, Affine>(
        queue, layout, random_maps(layout.back()), {composition()},
        [](const std::vector<Affine>& run) { return prefixes_by(run, then, {}, Affine{}, false); });
  }
}

TEST_CASE("[large] runs of every length keep their order among millions") {
  bf::Queue queue{device()};
  const Layout layout = power_law_layout(4'500'001);
  check_built_in_by_key<f32>(queue, layout, bf::Op::sum);
  check_built_in_by_key<u32>(queue, layout, bf::Op::sum);
  check_built_in_by_key<f64>(queue, power_law_layout(600'001), bf::Op::max);
}

TEST_CASE("the last run ends anywhere in a tile") {
  bf::Queue queue{device()};
  for (const std::size_t size :
       sizes({32, 127, 128, 129, 895, 896, 897, 1024, 28'672, 32'768, 32'769})) {
    check_built_in_by_key<f32>(queue, random_layout(size, 5), bf::Op::sum);
    check_built_in_by_key<f32>(queue, {0, static_cast<u32>(size)}, bf::Op::sum);
    check_built_in_by_key<u32>(queue, random_layout(size, 5), bf::Op::sum);
  }
}

TEST_CASE("runs start and end on either side of a tile's border") {
  bf::Queue queue{device()};
  for (const std::size_t size : sizes({511, 512, 513, 2047, 2048, 2049, 16'384, 16'385, 20'480})) {
    const auto end = static_cast<u32>(size);
    Layout layout{0};
    for (const u32 start : {2048U, 4095U, 8192U, 10'241U, 18'433U}) {
      if (start < end) layout.push_back(start);
    }
    layout.push_back(end);
    check_built_in_by_key<f32>(queue, layout, bf::Op::sum, 3.0F);
    check_built_in_by_key<u32>(queue, layout, bf::Op::sum, 3U);
  }
}

TEST_CASE("[large] a run keeps its order over a thousand tiles") {
  bf::Queue queue{device()};
  constexpr u32 tile = 4096;
  // The first two runs are aligned to the tiles, and the others are not.
  const Layout layout{0, 32 * tile, 96 * tile, (97 * tile) + 5, (161 * tile) + 5, 1220 * tile};
  check_built_in_by_key<f32>(queue, layout, bf::Op::sum);
  check_built_in_by_key<u32>(queue, layout, bf::Op::sum);
  const Layout shorter{0, 7, (70 * tile) + 9, (130 * tile) + 1};
  check_by_key<Affine, Affine>(
      queue, shorter, random_maps(shorter.back()), {composition()},
      [](const std::vector<Affine>& run) { return prefixes_by(run, then, {}, Affine{}, false); });
}

/// Each run has keys from one of the `ties`, which take turns.
template <class Key>
void check_runs_of(bf::Queue& queue, const std::vector<std::array<Key, 2>>& ties) {
  for (const std::size_t size : sizes({2500, 20'000})) {
    const Layout runs = runs_in(random_layout(size, 9));
    std::vector<Key> keys;
    for (std::size_t run = 0; run + 1 < runs.size(); ++run) {
      while (keys.size() < runs[run + 1]) keys.push_back(ties[run % ties.size()][keys.size() % 2]);
    }
    const std::vector<Key> firsts = gathered(keys, exclusive_part(runs));
    const auto lengths =
        tabulated(firsts.size(), [&](std::size_t i) { return u64{runs[i + 1] - runs[i]}; });
    Fenced<Key> input{queue, keys, 0};
    Fenced<Key> run_keys{queue, std::vector<Key>(firsts.size()), 1};
    Fenced<u64> results{queue, std::vector<u64>(firsts.size())};
    Fenced<u64> count{queue, {~u64{0}}};
    const auto check_outputs = [&] {
      check_bits(run_keys.read(), firsts);
      check_bits(results.read(), lengths);
      check_bits(count.read(), {firsts.size()});
      bf::fill(queue, run_keys, Key{});
      bf::fill(queue, results, u64{});
      bf::fill(queue, count, u64{});
    };
    bf::run_lengths(queue, input, run_keys, results, count);
    check_outputs();
    bf::reduce_by_key(queue, input, bf::to_device(queue, std::vector<u64>(size, 1)), run_keys,
                      results, count);
    check_outputs();
  }
}

TEST_CASE("narrow, wide and float keys make runs in inputs of many tiles") {
  bf::Queue queue{device()};
  check_runs_of<u8>(queue, {{0, 0}, {128, 128}});
  check_runs_of<u64>(queue, {{1, 1}, {(u64{1} << 63U) + 1, (u64{1} << 63U) + 1}});
  check_runs_of<f32>(queue, {{0.0F, -0.0F}, {std::nanf("7"), -std::nanf("")}, {1.0F, 1.0F}});
}

TEST_CASE("runs of many tiles fill the room that they have and no more") {
  bf::Queue queue{device()};
  const std::vector<u32> numbers = indices(std::min<std::size_t>(max_size(), 20'000));
  const std::size_t room = numbers.size() / 3;
  const bf::Buffer<u32> keys = bf::to_device(queue, numbers);
  Fenced<u32> run_keys{queue, std::vector<u32>(room)};
  Fenced<u32> results{queue, std::vector<u32>(room)};
  Fenced<u32> count{queue, {0}};
  CHECK_FAULT(queue, "reduce_by_key: the output has no room for all the results", room,
              bf::reduce_by_key(queue, keys, keys, run_keys, results, count));
  check_bits(count.read(), {static_cast<u32>(numbers.size())});
  check_bits(run_keys.read(), indices(room));
  CHECK_EQ(results.read().size(), room);
}

TEST_CASE("unique and run_lengths describe each run") {
  bf::Queue queue{device()};
  for (const Layout& layout : layouts()) {
    const Layout runs = runs_in(layout);
    const std::vector<i32> keys = keys_for(layout);
    const std::vector<i32> firsts = gathered(keys, exclusive_part(runs));
    Fenced<i32> input{queue, keys, 3};
    check_result(bf::to_host(queue, bf::unique(queue, input)), firsts);
    const bf::Runs<i32, u32> found = bf::run_lengths(queue, input);
    check_result(bf::to_host(queue, found.keys), firsts);
    check_result(bf::to_host(queue, found.values),
                 tabulated(firsts.size(), [&](std::size_t i) { return runs[i + 1] - runs[i]; }));
  }
}

TEST_CASE("float keys are in one run where a sort would tie them") {
  bf::Queue queue{device()};
  const f32 not_a_number = std::nanf("7");
  const bf::Buffer<f32> keys = bf::to_device(
      queue, std::vector{-0.0F, 0.0F, not_a_number, -std::nanf(""), 1.0F, 1.0F, 0.0F});
  const bf::Runs<f32, u32> sums = bf::reduce_by_key(queue, keys, bf::to_device(queue, indices(7)));
  check_bits(bf::to_host(queue, sums.keys), {-0.0F, not_a_number, 1, 0});
  check_bits(bf::to_host(queue, sums.values), {1, 5, 9, 6});
}

TEST_CASE("keys differ in any byte") {
  bf::Queue queue{device()};
  check_bits(
      bf::to_host(queue, bf::unique(queue, bf::to_device(queue, std::vector<u8>{0, 0, 9, 9, 0}))),
      {0, 9, 0});
  const std::vector<u64> wide{1, (u64{1} << 63U) + 1, 1};
  check_bits(bf::to_host(queue, bf::unique(queue, bf::to_device(queue, wide))), wide);
}

TEST_CASE("runs that do not fit leave the count needed and raise a fault") {
  bf::Queue queue{device()};
  const bf::Buffer<u32> keys = bf::to_device(queue, indices(100));
  Fenced<u32> count{queue, {0}};
  for (const std::size_t room : {0U, 10U}) {
    Fenced<u32> run_keys{queue, std::vector<u32>(room)};
    Fenced<u32> results{queue, std::vector<u32>(room)};
    CHECK_FAULT(queue, "reduce_by_key: the output has no room for all the results", room,
                bf::reduce_by_key(queue, keys, keys, run_keys, results, count));
    check_bits(count.read(), {100});
    CHECK_FAULT(
        queue, "reduce_by_key: the output has no room for all the results", room,
        bf::reduce_by_key(queue, keys, keys, run_keys, results, count, {bf::Operator{"a ^ b"}}));
    check_bits(count.read(), {100});
    CHECK_FAULT(queue, "run_lengths: the output has no room for all the results", room,
                bf::run_lengths(queue, keys, run_keys, results, count));
    CHECK_EQ(run_keys.read().size() + results.read().size(), 2 * room);
  }
}

TEST_CASE("reduce_by_key writes nothing if its operator does not build") {
  bf::Queue queue{device()};
  const std::vector<i32> before(std::min<std::size_t>(max_size(), 40'000), 77);
  const bf::Buffer<i32> keys = bf::to_device(queue, std::vector<i32>(before.size(), 5));
  Fenced<i32> run_keys{queue, before};
  Fenced<i32> totals{queue, before};
  Fenced<u32> count{queue, {77}};
  CHECK_REFUSED(bf::BuildError, "undeclared",
                bf::reduce_by_key(queue, keys, keys, run_keys, totals, count,
                                  {bf::Operator{"a + undeclared"}}));
  check_bits(run_keys.read(), before);
  check_bits(totals.read(), before);
  check_bits(count.read(), {77});
}

TEST_CASE("calls by key refuse wrong sizes and overlaps") {
  bf::Queue queue{device()};
  bf::Buffer<u32> keys{queue, 4};
  bf::Buffer<u32> more{queue, 8};
  CHECK_REFUSED(bf::InvalidArgument,
                "reduce_by_key: the value span holds 8 elements, but the key span has 4",
                bf::reduce_by_key(queue, keys, more));
  CHECK_REFUSED(bf::InvalidArgument, "inclusive_scan_by_key: the key span and the output overlap",
                bf::inclusive_scan_by_key(queue, keys, keys, keys));
  CHECK_REFUSED(
      bf::InvalidArgument, "the length output holds 3 elements, but the key output has 4",
      bf::run_lengths(queue, keys, more.subspan(0, 4), more.subspan(4, 3), more.subspan(7)));
}

TEST_CASE_TEMPLATE("[random] runs are found, and summed as if they stood alone", T, u32, f32) {
  in_random_rounds([](bf::Queue& queue, Generator& generator) {
    const std::size_t size = generator.size(200'000);
    const Layout layout = random_layout(size, static_cast<u32>(generator.size(20'000) + 1));
    check_built_in_by_key<T>(queue, layout, bf::Op::sum, generator.maybe(T{3}));
    const std::vector<i32> keys = keys_for(layout);
    Fenced<i32> input{queue, keys, generator.offset()};
    check_result(bf::to_host(queue, bf::unique(queue, input)),
                 gathered(keys, exclusive_part(runs_in(layout))));
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
