// Each algorithm's own cases compare it with the host. These compare its replays with those calls.

#include <bifold/shapes.hpp>

#include <concepts>
#include <functional>
#include <type_traits>

#include "harness/harness.hpp"

namespace conformance {
namespace {

TEST_SUITE_BEGIN("primitives/replays");

constexpr std::size_t steps = 9;  // enough for a replay to launch several as one, and one alone

/// Steps that draw new inputs, make a call, and hash all the arrays into a running total.
class Steps {
 public:
  explicit Steps(std::size_t size) : n{size} {}

  bf::Queue queue{device()};
  std::size_t n;
  bf::Buffer<f32> x{queue, n};      ///< Uniform in [0, 1).
  bf::Buffer<u32> words{queue, n};  ///< Any bits.
  bf::Buffer<u32> keys{queue, n};   ///< Below 50.

  // These start each step as zeros.
  bf::Buffer<f32> y{queue, n};
  bf::Buffer<u32> out{queue, n};
  bf::Buffer<u32> more{queue, n};
  bf::Buffer<u32> count{queue, 1};

  /// For a call's other results.
  template <class T>
  void note(const bf::Span<T>& result) {
    bf::digest(queue, result, hash_);
    bf::transform(queue, {"31 * total + hash", {{"total", total_}, {"hash", hash_}}}, total_);
  }
  template <class T>
  void note(const bf::Buffer<T>& result) {
    note(result.span());
  }
  void note(const bf::Matches& matches) {
    note(matches.ids);
    note(matches.scores);
  }

  void check(const std::string& name, const std::function<void()>& call) {
    INFO(name);
    const std::vector<u64> plain = total_after([&] {
      for (std::size_t step = 0; step < steps; ++step) run(call);
    });
    // The call has a graph of its own, as small as users' are, besides that of the whole step.
    const bf::Graph alone = bf::capture(queue, call);
    const bf::Graph whole = bf::capture(queue, [&] { run(call); });
    check_result(total_after([&] { whole.replay(queue, steps); }), plain);
    check_bits(total_after([&] {
                 for (std::size_t step = 0; step < steps; ++step) run([&] { alone.replay(queue); });
               }),
               plain);
  }

 private:
  // The total so far picks the next inputs.
  void run(const std::function<void()>& call) {
    bf::random_uniform(queue, x, {.stream = 0, .stream_offset = total_});
    bf::random_bits(queue, words, {.stream = 1, .stream_offset = total_});
    bf::transform(queue, {"x % 50", {{"x", words}}}, keys);
    bf::fill(queue, y, 0.0F);
    for (bf::Buffer<u32>* output : {&out, &more, &count}) bf::fill(queue, *output, 0U);
    call();
    for (const bf::Buffer<f32>* array : {&x, &y}) note(*array);
    for (const bf::Buffer<u32>* array : {&words, &keys, &out, &more, &count}) note(*array);
  }

  std::vector<u64> total_after(const std::function<void()>& work) {
    bf::fill(queue, total_, u64{0});
    work();
    return bf::to_host(queue, total_);
  }

  bf::Buffer<u64> hash_{queue, 1};
  bf::Buffer<u64> total_{queue, 1};
};

void replay_folds(Steps& s) {
  bf::Queue& queue = s.queue;
  const auto n = static_cast<u32>(s.n);
  const auto offsets = bf::to_device(queue, std::vector<u32>{0, 7, 7, n / 8, n - 1});
  bf::Buffer<bf::Extreme<f32>> extreme{queue, 1};
  s.check("scans", [&] {
    bf::inclusive_scan(queue, s.x, s.y);
    bf::exclusive_scan(queue, s.words, s.out, {.total = s.count});
  });
  s.check("reductions", [&] {
    bf::reduce(queue, s.x, s.y.subspan(0, 1));
    bf::transform_reduce(queue, {"x % 50", {{"x", s.words}}}, s.count);
    bf::dot(queue, s.x, s.x, s.y.subspan(1, 1));
    bf::norm(queue, s.x, s.y.subspan(2, 1));
    bf::argmax(queue, s.x, extreme);
    s.note(extreme);
  });
  s.check("by key", [&] {
    bf::reduce_by_key(queue, s.keys, s.x, s.out, s.y, s.count);
    bf::inclusive_scan_by_key(queue, s.keys, s.x, s.x);
  });
  s.check("segments", [&] {
    bf::segmented_reduce(queue, s.x, offsets, s.y.subspan(0, 4));
    bf::segmented_sort_by_key(queue, s.keys, s.words, offsets);
  });
}

void replay_rearrangements(Steps& s) {
  bf::Queue& queue = s.queue;
  const bf::Expression odd{"x % 2", {{"x", s.words}}};
  bf::Buffer<u64> wide{queue, s.n};
  s.check("sorts", [&] {
    bf::argsort(queue, s.words, s.out);
    bf::sort_by_key(queue, s.keys, s.words);
    bf::sort(queue, s.x);
    bf::lower_bound(queue, s.keys, s.out, s.more);
  });
  s.check("a sort of 64-bit keys", [&] {
    bf::transform(queue, {"(u64)x * x", {{"x", s.words}}}, wide);
    bf::sort(queue, wide);
    s.note(wide);
  });
  s.check("top_k of a few keys and of many", [&] {
    bf::top_k(queue, s.x, s.out.subspan(0, 20));
    bf::top_k(queue, s.x, s.more.subspan(0, s.n / 9));
  });
  s.check("a sort and a merge by comparison", [&] {
    const bf::Comparison less{"a < b"};
    const bf::Span<u32> first = s.words.subspan(0, s.n / 3);
    const bf::Span<u32> second = s.words.subspan(s.n / 3);
    bf::sort(queue, first, less);
    bf::sort(queue, second, less);
    bf::merge(queue, first, second, s.out, less);
  });
  s.check("selections", [&] {
    bf::select_indices(queue, odd, s.out, s.count);
    bf::partition(queue, s.words, odd, s.more, s.count);
  });
  s.check("runs", [&] {
    bf::unique(queue, s.keys, s.words, s.count);
    bf::run_lengths(queue, s.keys, s.out, s.more, s.count);
  });
  s.check("indexing", [&] {
    bf::iota(queue, s.more);
    bf::gather(queue, s.words, s.keys, s.more);
    bf::scatter(queue, s.x, s.keys, s.y);
    bf::histogram(queue, s.keys, s.out.subspan(0, 50));
  });
}

void replay_exact_sums(Steps& s) {
  bf::Queue& queue = s.queue;
  const bf::Program program{device(), R"(
    #include <bifold/accumulate.kernel>
    KERNEL void spread(AccumulatorF32 sums, GLOBAL const u32* cells, GLOBAL const f32* x, u64 n) {
      if (global_id(0) < n) accumulate(sums, cells[global_id(0)], x[global_id(0)]);
    })"};
  const auto spread =
      program.kernel<bf::Accumulator<f32>, bf::Span<u32>, bf::Span<f32>, u64>("spread");
  bf::Accumulator<f32> sums{queue, 50};
  s.check("an accumulator", [&] {
    spread(queue, s.n, sums, s.keys, s.x, s.n);
    sums.read(queue, s.y.subspan(0, 50));
    sums.clear(queue);
  });
  s.check("exact sums", [&] {
    bf::scatter_add(queue, s.x, s.keys, s.y);
    bf::exact_sum(queue, s.x, s.y.subspan(50, 1));
  });
}

void replay_primitives(std::size_t n) {
  Steps s{n};
  replay_folds(s);
  replay_rearrangements(s);
  replay_exact_sums(s);
}

TEST_CASE("[strict] replays of the primitives have the bits of the plain calls") {
  replay_primitives(std::clamp<std::size_t>(max_size(), 100, 20'011));
}

TEST_CASE("[strict] [slow] replays of the primitives have those bits at large sizes") {
  for (const std::size_t n : {300'007U, 5'000'011U}) replay_primitives(n);
}

TEST_CASE("[strict] replays of short sorts and of narrow keys have the bits of the plain calls") {
  for (const std::size_t n : sizes({1000, 20'011})) {
    Steps s{n};
    bf::Queue& queue = s.queue;
    bf::Buffer<u8> bytes{queue, n};
    bf::Buffer<i16> shorts{queue, n};
    s.check("keys of 8 and 16 bits", [&] {
      bf::transform(queue, {"x", {{"x", s.keys}}}, bytes);
      bf::transform(queue, {"x >> 17", {{"x", s.words}}}, shorts);
      bf::argsort(queue, bytes, s.out);
      bf::top_k(queue, bytes.span(), s.more.subspan(0, 20));
      bf::sort_by_key(queue, bytes, s.words);
      bf::sort(queue, shorts);
      s.note(bytes);
      s.note(shorts);
    });
    s.check("pairs by comparison",
            [&] { bf::sort_by_key(queue, s.keys, s.words, bf::Comparison{"a < b"}); });
  }
}

TEST_CASE("[strict] replays of trees and grids have the bits of the plain calls") {
  constexpr std::size_t triangles = 300;
  constexpr std::size_t points = 3 * triangles;
  Steps s{3 * points};
  bf::Queue& queue = s.queue;
  bf::Buffer<u32> corners{queue, points};
  bf::iota(queue, corners);
  bf::Buffer<u64> offsets{queue, points + 1};
  const auto rays = bf::to_device(
      queue, std::vector<bf::Ray3f>{{{0, 0, 0}, {1, 1, 1}}, {{0.5F, 0.5F, 2}, {0, 0, -1}}});
  const auto boxes =
      bf::to_device(queue, std::vector<bf::Box3f>{{{0.1F, 0.1F, 0.1F}, {0.3F, 0.3F, 0.3F}}});
  bf::Buffer<bf::RayHit> hits{queue, 2};
  bf::Buffer<bf::ClosestPoint> closest{queue, 20};

  s.check("a tree", [&] {
    bf::Bvh tree{queue, s.x, corners};
    bf::first_hit(queue, tree, rays, hits);
    bf::random_normal(queue, s.y);
    bf::closest_point(queue, tree, s.y.subspan(0, 60), closest);
    s.note(hits);
    s.note(closest);
  });
  bf::Bvh kept;
  s.check("a tree that is kept", [&] {
    kept.rebuild(queue, s.y, corners);
    kept.refit(queue, s.x);
    bf::overlaps(queue, kept, boxes, offsets.subspan(0, 2), s.out);
  });
  bf::NeighborGrid grid;
  s.check("a grid", [&] {
    grid.rebuild(queue, s.x, 0.05F);
    bf::neighbors(queue, grid, offsets, s.out);
    s.note(offsets);
    s.note(grid.order());
  });
}

TEST_CASE_TEMPLATE("[strict] replays of all geometric queries have the bits of the plain calls",
                   Real, f32, f64) {
  constexpr bool in_floats = std::same_as<Real, f32>;
  using Point = std::conditional_t<in_floats, bf::Point3f, bf::Point3d>;
  using FlatPoint = std::conditional_t<in_floats, bf::Point2f, bf::Point2d>;
  using Tree = bf::BasicBvh<Point>;
  constexpr std::size_t triangles = 40;
  constexpr std::size_t points = 3 * triangles;
  constexpr std::size_t queries = 20;
  Steps s{points * points};
  bf::Queue& queue = s.queue;
  bf::Buffer<u32> corners{queue, points};
  bf::iota(queue, corners);
  bf::Buffer<Real> numbers{queue, 3 * (points + queries)};
  const bf::Span<Real> vertices = numbers.subspan(0, 3 * points);
  const bf::Span<Real> asked = numbers.subspan(3 * points);
  const auto check = [&](const std::string& name, const std::function<void()>& call) {
    s.check(name, [&] {
      bf::transform(queue, {"x", {{"x", s.x.subspan(0, numbers.size())}}}, numbers);
      call();
    });
  };

  const auto rays = bf::to_device(
      queue, std::vector<bf::RayOf<Point>>{{{0, 0, 0}, {1, 1, 1}}, {{0.125, 0.25, 2}, {0, 0, -1}}});
  bf::Buffer<bf::BasicRayHit<Point>> hits{queue, rays.size()};
  bf::Buffer<u8> blocked{queue, rays.size()};
  bf::Buffer<bf::BasicClosestPoint<Point>> closest{queue, queries};
  bf::Buffer<u64> offsets{queue, points + 1};
  check("a tree", [&] {
    const Tree tree{queue, vertices, corners};
    bf::first_hit(queue, tree, rays, hits);
    bf::any_hit(queue, tree, rays, blocked);
    bf::closest_point(queue, tree, asked, closest);
    bf::overlapping_pairs(queue, tree, offsets.subspan(0, triangles + 1), s.out);
    s.note(hits);
    s.note(blocked);
    s.note(closest);
  });

  bf::Buffer<Real> results{queue, queries};
  for (const bool prepared : {false, true}) {
    Tree mesh{{.for_distances = prepared, .for_signs = prepared}};
    check("inside and outside", [&] {
      mesh.rebuild(queue, vertices, corners);
      bf::winding_number(queue, mesh, asked, results);
      s.note(results);
      bf::signed_distance(queue, mesh, asked, results);
      s.note(results);
    });
  }

  constexpr std::size_t k = 12;
  bf::Buffer<Real> distances{queue, queries * k};
  check("the nearest points", [&] {
    bf::k_nearest(queue, Tree::of_points(queue, vertices), asked, k, s.out.subspan(0, queries * k),
                  distances);
    s.note(distances);
  });

  check("grids in three dimensions and in two", [&] {
    bf::neighbors(queue, bf::BasicNeighborGrid<Point>{queue, vertices, 0.25}, offsets, s.out);
    s.note(offsets);
    bf::neighbors(queue, bf::BasicNeighborGrid<FlatPoint>{queue, vertices, 0.25}, asked,
                  offsets.subspan(0, (asked.size() / 2) + 1), s.more);
  });
}

TEST_CASE("[strict] replays of searches and of calls on images have the bits of the plain calls") {
  Steps s{1200};
  bf::Queue& queue = s.queue;
  const bf::DenseRows rows{s.x, 12};
  s.check("an exact search",
          [&] { s.note(bf::exact_knn(queue, bf::Similarity::cosine, rows, rows, 3)); });

  bf::LshIndex index{queue, bf::LshFamily::projections, 100};
  bf::random_uniform(queue, s.x);
  index.add(queue, rows);
  s.check("an index", [&] { s.note(index.query(queue, rows, 3, {.rerank = rows})); });

  const bf::ImageView<f32> from{s.x, 20, 30, 40};
  const bf::ImageView<f32> to{s.y, 20, 30, 40};
  const bf::ImageView<u32> order{s.out, 20, 30};
  s.check("images", [&] {
    bf::add_noise(queue, from, to);
    bf::pixel_order(queue, to, order);
    bf::reorder_pixels(queue, to, order, from);
  });
}

TEST_CASE("[strict] replays of the fluid's step have the bits of its plain steps") {
  bf::Queue queue{device()};
  std::vector<bf::Point3f> points;
  for (const f32 x : {0.05F, 0.15F, 0.25F}) {
    for (const f32 y : {0.05F, 0.15F, 0.25F}) {
      for (const f32 z : {0.05F, 0.15F}) points.push_back({x, y, z});
    }
  }
  const bf::FluidOptions options{.box = bf::Box3f{{0, 0, 0}, {1, 1, 1}}, .sound_speed = 20};
  bf::Fluid plain{queue, {points}, 0.1F, options};
  bf::Fluid replayed{queue, {points}, 0.1F, options};
  const std::vector<bf::Point3f> ramp{{0.3F, 0, -1}, {0.3F, 0, 2}, {1, 0.5F, 0}};
  for (bf::Fluid* fluid : {&plain, &replayed})
    fluid->set_obstacles(queue, ramp, std::vector<std::array<u32, 3>>{{0, 1, 2}});
  const bf::Graph step = bf::capture(queue, [&] { replayed.step(queue); });
  for (std::size_t i = 0; i < steps + 1; ++i) plain.step(queue);
  step.replay(queue, steps);
  replayed.step(queue);

  CHECK(replayed.clock(queue).steps == steps + 1);
  CHECK(replayed.clock(queue).time == plain.clock(queue).time);
  check_bits(bf::to_host(queue, replayed.arrays().positions),
             bf::to_host(queue, plain.arrays().positions));
  check_bits(bf::to_host(queue, replayed.arrays().velocities),
             bf::to_host(queue, plain.arrays().velocities));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance
