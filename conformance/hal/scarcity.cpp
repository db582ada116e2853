// Each allocation fails in turn, in the algorithms that resources.cpp does not name.

#include <bifold/fluid_water.hpp>
#include <bifold/shapes.hpp>
#include <bifold/signed_distance.hpp>

#include <functional>

#include "fluid/scenes.hpp"
#include "harness/reference.hpp"
#include "harness/temporary_file.hpp"
#include "lsh/rows.hpp"
#include "spatial/winding_solid.hpp"

namespace conformance::scarcity {
namespace {
struct Wide {
  std::array<u32, 64> words;
};
}  // namespace
}  // namespace conformance::scarcity

template <>
inline constexpr std::string_view bifold::dialect_name<conformance::scarcity::Wide> = "Wide";

namespace conformance::scarcity {
namespace {

TEST_SUITE_BEGIN("hal/scarcity");

using Work = std::function<std::vector<u32>(bf::Queue&)>;

template <class Range>
std::vector<u32> words_in(bf::Queue& queue, const Range& range) {
  const auto values = bf::to_host(queue, range);
  const std::span bytes = std::as_bytes(std::span{values});
  std::vector<u32> words(bytes.size() / sizeof(u32));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span{words}).begin());
  return words;
}

std::size_t bytes_lacking(const bf::OutOfMemory& error) {
  constexpr std::string_view lacking = "cannot allocate ";
  const std::string message = error.what();
  REQUIRE_MESSAGE(contains(message, lacking), message);
  return std::stoul(message.substr(message.find(lacking) + lacking.size()));
}

void check_when_scarce(const std::string& name, const Work& work) {
  INFO(name);
  const auto on_a_new_queue = [&] {
    bf::Queue queue{device()};  // with it goes what a queue keeps between calls
    return work(queue);
  };
  const std::vector<u32> wanted = on_a_new_queue();
  const std::size_t used = device().memory_usage().used_bytes;
  for (std::size_t extra = 0;;) {
    try {
      const Squeeze squeeze{extra};
      check_bits(on_a_new_queue(), wanted);
      CHECK_GT(extra, 0);
      return;
    } catch (const bf::OutOfMemory& error) {
      extra += bytes_lacking(error);
      CHECK_EQ(device().memory_usage().used_bytes, used);
    }
  }
}

/// Grants `call` one more allocation each time, and runs `after_refusal` with no limit in between.
void grant_until_done(const std::function<void()>& call,
                      const std::function<void()>& after_refusal) {
  for (std::size_t extra = 0;; after_refusal()) {
    try {
      const Squeeze squeeze{extra};
      call();
      CHECK_GT(extra, 0);
      return;
    } catch (const bf::OutOfMemory& error) {
      extra += bytes_lacking(error);
    }
  }
}

TEST_CASE("[own scratch] runs, segments and images lose nothing when memory is short") {
  bf::Queue outer{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 9000);
  const auto keys =
      bf::to_device(outer, tabulated(size, [](std::size_t i) { return static_cast<i32>(i / 7); }));
  const auto reals = bf::to_device(outer, random_values<f32>(size));
  const auto offsets = bf::to_device(outer, std::vector{0, 3, static_cast<i32>(size)});
  outer.finish();
  check_when_scarce("unique",
                    [&](bf::Queue& queue) { return words_in(queue, bf::unique(queue, keys)); });
  check_when_scarce("scan by key", [&](bf::Queue& queue) {
    bf::Buffer<f32> sums{queue, size};
    bf::inclusive_scan_by_key(queue, keys, reals, sums);
    return words_in(queue, sums);
  });
  check_when_scarce("segmented_reduce", [&](bf::Queue& queue) {
    bf::Buffer<f32> sums{queue, 2};
    bf::segmented_reduce(queue, reals, offsets, sums);
    return words_in(queue, sums);
  });
  check_when_scarce("pixel_order", [&](bf::Queue& queue) {
    const bf::ImageView order{bf::Buffer<u32>{queue, size}, 10, size / 10};
    bf::pixel_order(queue, bf::ImageView{reals, 10, size / 10}, order);
    return words_in(queue, order.pixels());
  });
}

TEST_CASE("[own scratch] reduce_by_key writes nothing when memory is short") {
  // The sum's scratch grows with its type. Here it is larger than what finding the runs needs.
  // One element needs next to none, so the first launch that can fault is then the last to ask.
  const bf::Operator first{"a", {"wide.kernel", "typedef struct { u32 words[64]; } Wide;"}};
  bf::Queue outer{device()};
  std::size_t size = 1;
  SUBCASE("of one element") {}
  SUBCASE("of many") { size = std::min<std::size_t>(max_size(), 40'000); }
  const std::vector<Wide> values = random_values<Wide>(size);
  const auto wide = bf::to_device(outer, values);
  const auto keys = bf::to_device(outer, std::vector<i32>(size, 5));
  Fenced<i32> run_keys{outer, {77}};
  Fenced<Wide> totals{outer, {Wide{}}};
  Fenced<u32> count{outer, {77}};
  outer.finish();
  grant_until_done(
      [&] {
        bf::Queue queue{device()};
        bf::reduce_by_key(queue, keys, wide, run_keys, totals, count, {first});
        queue.finish();
      },
      [&] {
        check_bits(run_keys.read(), {77});
        check_bits(totals.read(), {Wide{}});
        check_bits(count.read(), {77});
      });
  check_bits(run_keys.read(), {5});
  check_bits(totals.read(), {values.front()});
}

TEST_CASE("[own scratch] trees, grids and fluids lose nothing when memory is short") {
  bf::Queue outer{device()};
  const std::size_t count = std::min<std::size_t>(max_size(), 300) / 3 * 3;
  const auto points = bf::to_device(outer, fluids::scattered(count, 1, 1));
  const auto corners = bf::to_device(outer, indices(count));
  outer.finish();
  check_when_scarce("closest_point", [&](bf::Queue& queue) {
    bf::Bvh tree{queue, points, corners};
    tree.refit(queue, points);
    bf::Buffer<bf::ClosestPoint> closest{queue, count};
    bf::closest_point(queue, tree, points, closest);
    return words_in(queue, closest);
  });
  check_when_scarce("overlapping_pairs", [&](bf::Queue& queue) {
    return words_in(queue, bf::overlapping_pairs(queue, bf::Bvh{queue, points, corners}).indices);
  });
  check_when_scarce("neighbors", [&](bf::Queue& queue) {
    return words_in(queue, bf::neighbors(queue, bf::NeighborGrid{queue, points, 0.3F}).indices);
  });
  check_when_scarce("k_nearest", [&](bf::Queue& queue) {
    bf::Buffer<u32> nearest{queue, 16 * count};
    bf::k_nearest(queue, bf::Bvh::of_points(queue, points), points, 16, nearest, {});
    return words_in(queue, nearest);
  });
  check_when_scarce("a fluid", [&](bf::Queue& queue) {
    bf::Fluid fluid = fluids::splash(queue);
    fluids::take_steps(queue, fluid, 2);
    return words_in(queue, fluid.arrays().positions);
  });
}

TEST_CASE("[own scratch] exact sums, top_k and digests lose nothing when memory is short") {
  bf::Queue outer{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 9000);
  const auto reals = bf::to_device(outer, random_values<f32>(size));
  outer.finish();
  check_when_scarce("exact_sum", [&](bf::Queue& queue) {
    return std::vector{std::bit_cast<u32>(bf::exact_sum(queue, reals))};
  });
  check_when_scarce("top_k", [&](bf::Queue& queue) {
    bf::Buffer<u32> best{queue, 1 + (size / 100)};
    bf::top_k(queue, reals, best);
    return words_in(queue, best);
  });
  check_when_scarce("digest", [&](bf::Queue& queue) {
    return std::vector{static_cast<u32>(bf::digest(queue, reals))};
  });
}

enum class Second { input, output };

/// Refuses each allocation of `call` in turn. Until it succeeds its inputs must stay as they are,
/// and then both spans must hold what they do with memory to spare.
template <class Key, class Value>
void check_inputs_kept(const std::string& name, Second second,
                       void (*call)(bf::Queue&, const bf::Span<Key>&, const bf::Span<Value>&)) {
  INFO(name);
  bf::Queue outer{device()};
  constexpr std::size_t size = 40'000;  // since one group may sort fewer with no scratch
  const std::vector<Key> start = random_values<Key>(size);
  const std::vector<Value> others = random_values<Value>(size, 2);
  Fenced<Key> keys{outer, start}, wanted_keys{outer, start};
  Fenced<Value> values{outer, others}, wanted_values{outer, others};
  call(outer, wanted_keys.span(), wanted_values.span());
  outer.finish();
  grant_until_done(
      [&] {
        bf::Queue queue{device()};
        call(queue, keys.span(), values.span());
        queue.finish();
      },
      [&] {
        check_bits(keys.read(), start);
        if (second == Second::input) check_bits(values.read(), others);
      });
  check_bits(keys.read(), wanted_keys.read());
  check_bits(values.read(), wanted_values.read());
}

TEST_CASE("[own scratch] sorts and merges by a comparison lose nothing when memory is short") {
  check_inputs_kept<u32, u32>("sort", Second::input,
                              [](auto& queue, const auto& keys, const auto&) {
                                bf::sort(queue, keys, bf::Comparison{"a < b"});
                              });
  const auto sort_pairs = [](auto& queue, const auto& keys, const auto& values) {
    bf::sort_by_key(queue, keys, values, bf::Comparison{"a < b"});
  };
  check_inputs_kept<u32, u32>("small values", Second::input, sort_pairs);
  check_inputs_kept<u32, Record<128>>("large values", Second::input, sort_pairs);
  check_inputs_kept<u32, u32>("merge", Second::output,
                              [](auto& queue, const auto& keys, const auto& output) {
                                bf::merge(queue, keys.subspan(0, 1000), keys.subspan(1000), output,
                                          bf::Comparison{"a < b"});
                              });
}

TEST_CASE("[own scratch] calls on narrow keys and on vectors lose nothing when memory is short") {
  check_inputs_kept<u16, u32>("sort_by_key", Second::input,
                              [](auto& queue, const auto& keys, const auto& values) {
                                bf::sort_by_key(queue, keys, values);
                              });
  check_inputs_kept<u8, u32>(
      "argsort", Second::output,
      [](auto& queue, const auto& keys, const auto& order) { bf::argsort(queue, keys, order); });
  check_inputs_kept<u16, u32>("top_k", Second::output,
                              [](auto& queue, const auto& keys, const auto& best) {
                                bf::top_k(queue, keys, best.subspan(0, 3000));
                              });
  check_inputs_kept<u32, bf::i32x4>("scan by key", Second::input,
                                    [](auto& queue, const auto& keys, const auto& values) {
                                      bf::inclusive_scan_by_key(queue, keys, values, values);
                                    });
}

TEST_CASE("[own scratch] a grid of f64 in two dimensions is unchanged when memory is short") {
  bf::Queue queue{device()};
  const auto numbers = bf::to_device(queue, random_values<f64>(600));
  using Grid = bf::BasicNeighborGrid<bf::Point2d>;
  const auto pairs_in = [](bf::Queue& on, const Grid& each) {
    return words_in(on, bf::neighbors(on, each).indices);
  };
  Grid grid{queue, numbers.subspan(0, 100), 50};
  const std::vector<u32> before = pairs_in(queue, grid);
  REQUIRE_FALSE(before.empty());
  grant_until_done([&] { grid.rebuild(queue, numbers, 20); },
                   [&] { check_bits(pairs_in(queue, grid), before); });
  check_bits(pairs_in(queue, grid), pairs_in(queue, Grid{queue, numbers, 20}));
  check_when_scarce("neighbors", [&](bf::Queue& on) { return pairs_in(on, grid); });
}

TEST_CASE("[own scratch] a capture that is short of memory runs nothing and leaves the queue") {
  bf::Queue queue{device()};
  const std::vector<u32> start =
      random_values<u32>(std::clamp<std::size_t>(max_size(), 5000, 9000));
  bf::Buffer<u32> keys = bf::to_device(queue, start);
  const auto step = [&] {
    bf::Buffer<u32> sums{queue, keys.size()};
    bf::inclusive_scan(queue, keys, sums);
    bf::sort(queue, sums);
    bf::copy(queue, sums, keys);
  };
  bf::Graph graph;
  grant_until_done([&] { graph = bf::capture(queue, step); },
                   [&] { check_bits(bf::to_host(queue, keys), start); });
  graph.replay(queue);
  std::vector<u32> wanted = prefixes(start);
  wanted.erase(wanted.begin());
  std::ranges::sort(wanted);
  check_bits(bf::to_host(queue, keys), wanted);
}

TEST_CASE("[own scratch] a graph's first replays on a new queue need no memory from the pool") {
  bf::Queue first{device()};
  const std::size_t size = std::clamp<std::size_t>(max_size(), 5000, 9000);
  std::vector<u32> wanted = random_values<u32>(size);
  bf::Buffer<u32> keys = bf::to_device(first, wanted);
  const auto count = bf::to_device(first, std::vector{static_cast<u32>(size)});
  const bf::Graph graph = bf::capture(first, [&] {
    bf::sort(first, bf::counted(keys, count));  // which may raise a fault
    bf::inclusive_scan(first, keys, keys);
  });
  first.finish();
  const Squeeze squeeze{0};
  bf::Queue queue{device()};
  graph.replay(queue, 9);
  for (int time = 0; time < 9; ++time) {
    std::ranges::sort(wanted);
    wanted = inclusive_part(prefixes(wanted));
  }
  check_bits(bf::to_host(queue, keys), wanted);
}

TEST_CASE_TEMPLATE("[own scratch] [strict] a tree with signs is unchanged when memory is short",
                   Real, f32, f64) {
  using namespace bvh::winding;
  const bvh::Scene large = bvh::cut(bvh::torus_mesh(2), hole);
  const Points points = bvh::points_around(large, std::min<std::size_t>(max_size(), 40));
  const bf::BvhOptions options{.for_distances = true, .for_signs = true};
  Solid<Real> solid{bvh::octahedron_mesh(1), options};
  const auto vertices = uploaded<Real>(solid.queue, large.vertices);
  const auto triangles = bf::to_device(solid.queue, large.triangles);
  const std::vector<Real> before = solid.distances(points);
  grant_until_done([&] { solid.tree.rebuild(solid.queue, vertices, triangles); },
                   [&] { check_bits(solid.distances(points), before); });

  // With no options, the batch makes the boundary in its scratch.
  Solid<Real> plain{large};
  const auto queries = uploaded<Real>(plain.queue, points);
  const std::vector<Real> untouched(points.size(), 77);
  Fenced<Real> distances{plain.queue, untouched};
  grant_until_done([&] { bf::signed_distance(plain.queue, plain.tree, queries, distances.span()); },
                   [&] { check_bits(distances.read(), untouched); });
  check_bits(distances.read(), solid.distances(points));
}

TEST_CASE("[own scratch] a fluid keeps its bodies and its tank when memory is short for new ones") {
  bf::Queue queue{device()};
  const fluids::Mesh block = fluids::cuboid({{0.3F, 0.5F, 0.1F}, {0.5F, 0.7F, 0.3F}});
  const bf::FluidBody body{block.vertices, block.triangles, {}, {}, {{.density = 500}}};
  const bf::FluidMotion sway{.sinusoids = {{0.2, {0.3, 0, 0}}}};
  const fluids::Points start = fluids::stacked(fluids::up_to(40), 10, 4);
  const auto make = [&] {
    return bf::Fluid{queue, {start}, fluids::pitch, {.box = bf::Box3f{{}, {1, 1, 0.4F}}}};
  };
  bf::Fluid fluid = make(), undisturbed = make();
  const auto step_both = [&] {
    fluid.step(queue);
    undisturbed.step(queue);
    check_bits(fluids::state_of(queue, fluid), fluids::state_of(queue, undisturbed));
    check_bits(fluids::loads_of(queue, fluid), fluids::loads_of(queue, undisturbed));
  };
  const auto change = [&](const std::function<void(bf::Fluid&)>& call) {
    grant_until_done([&] { call(fluid); }, step_both);
    call(undisturbed);
    step_both();
  };
  change([&](bf::Fluid& each) { each.set_bodies(queue, {&body, 1}); });
  change([&](bf::Fluid& each) { each.set_tank_motion(queue, sway); });
}

TEST_CASE("[own scratch] saving, loading and sampling a fluid lose nothing when memory is short") {
  bf::Queue outer{device()};
  bf::Fluid fluid = fluids::harbour(outer, false);
  fluids::take_steps(outer, fluid, 2);
  const auto points = bf::to_device(outer, fluids::stacked(8, 4, 2));
  const TemporaryFile file;
  fluid.save(outer, file.path);
  check_when_scarce("load", [&](bf::Queue& queue) {
    bf::Fluid loaded = bf::Fluid::load(queue, file.path);
    loaded.step(queue);
    loaded.save(queue, file.folder / "again");
    return words_in(queue, bf::Fluid::load(queue, file.folder / "again").arrays().positions);
  });
  check_when_scarce("sample", [&](bf::Queue& queue) {
    bf::Buffer<bf::FluidSample> samples{queue, points.size()};
    fluid.sample(queue, points, samples);
    return words_in(queue, samples);
  });
  check_when_scarce("wetted_heights", [&](bf::Queue& queue) {
    bf::Buffer<f32> heights{queue, points.size()};
    fluid.wetted_heights(queue, points, heights);
    return words_in(queue, heights);
  });
}

TEST_CASE("[own scratch] filling a tank loses nothing when memory is short") {
  const fluids::Mesh buoy = fluids::ball({0.3F, 0.3F, 0.2F}, 0.15F, 1);
  const bf::FluidBody body{buoy.vertices, buoy.triangles};
  const bf::WaterBlock water{{{}, {0.6F, 0.4F, 0.4F}}};
  check_when_scarce("fill_water", [&](bf::Queue& queue) {
    const bf::WaterParticles made =
        bf::fill_water(queue, {&water, 1}, fluids::pitch, {}, {.bodies = {&body, 1}});
    return words_in(queue, bf::to_device(queue, made.positions));
  });
}

TEST_CASE("[own scratch] similarity searches lose nothing when memory is short") {
  bf::Queue outer{device()};
  const auto rows = lsh::random_rows(std::min<std::size_t>(max_size(), 200), 20).sparse(outer);
  outer.finish();
  check_when_scarce("knn_graph", [&](bf::Queue& queue) {
    return words_in(queue, bf::knn_graph(queue, bf::Similarity::cosine, rows, 3).ids);
  });
  check_when_scarce("exact_knn", [&](bf::Queue& queue) {
    return words_in(queue, bf::exact_knn(queue, bf::Similarity::jaccard, rows, rows, 3).ids);
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::scarcity
