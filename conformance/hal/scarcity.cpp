// Each allocation fails in turn, in the algorithms that resources.cpp does not name.

#include <bifold/fluid_water.hpp>
#include <bifold/signed_distance.hpp>

#include <functional>

#include "fluid/scenes.hpp"
#include "harness/reference.hpp"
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
