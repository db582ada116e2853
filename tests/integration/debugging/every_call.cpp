#include <array>
#include <numeric>
#include <vector>

#include "scenarios.hpp"

namespace debugging {
namespace {

constexpr std::size_t n = 3000;

struct Padded {
  std::uint8_t tag;
  float value;
};

// What `vary` leaves in the padding, and its NaNs' payloads, depend on the size of a group.
constexpr std::string_view own_kernels = R"(
  #include <bifold/accumulate.kernel>
  typedef struct { u8 tag; f32 value; } Padded;
  KERNEL void vary(GLOBAL Padded* records, GLOBAL f32* nans, GLOBAL u32* sparse, u64 n) {
    const u64 i = global_id(0);
    if (i >= n) return;
    ((GLOBAL u32*)(records + i))[0] = local_size(0) << 8 | 7;
    records[i].value = nans[i] = f32_from_bits(0x7fc00000u + local_size(0));
    if (i % 2 == 0) sparse[i] = (u32)i;
  }
  KERNEL void push(GLOBAL f32* rates, u64 n) {
    if (global_id(0) < n) rates[global_id(0)] += 1;
  }
  KERNEL void spread(AccumulatorF32 sums, GLOBAL const f32* x, u64 n) {
    if (global_id(0) < n) accumulate(sums, global_id(0) % 50, x[global_id(0)]);
  })";

void transfers(bf::Queue& queue, const Floats& x, const Floats& y) {
  bf::Queue to_queue{queue.device()};
  std::vector<float> host(n, 2);
  bf::upload(queue, host, y);
  bf::download(queue, x, host);
  bf::upload_async(queue, host, y).wait();
  bf::download_async(queue, y, host).wait();
  bf::fill(queue, y, 1.5F);
  bf::copy(queue, x.subspan(0, 10), y.subspan(5, 10));
  bf::Queue& from_queue = queue;
  bf::copy(from_queue, x, to_queue, y);
  to_queue.finish();
  bf::map_overwrite(queue, y)[3] = 4;
  static_cast<void>(bf::map_read(queue, y));
  static_cast<void>(bf::digest(queue, y));
  bf::MirroredVector<float> mirrored{queue.device(), host};
  bf::inclusive_scan(bf::Site::device(queue), mirrored, mirrored);
  static_cast<void>(mirrored.read_host());
}

void primitives(bf::Queue& queue, const Floats& x, const Floats& y) {
  bf::Buffer<u32> keys{queue, n};
  bf::Buffer<u32> words{queue, n};
  bf::Buffer<u32> more{queue, n};
  bf::Buffer<u32> count{queue, 1};
  bf::random_bits(queue, keys);
  bf::random_normal(queue, y);
  bf::transform(queue, {"x % 50", {{"x", keys}}}, keys);
  bf::iota(queue, words);
  bf::inclusive_scan(queue, x, y);
  bf::exclusive_scan(queue, x, y);
  bf::transform_inclusive_scan(queue, x, y);
  bf::transform_exclusive_scan(queue, x, y);
  static_cast<void>(bf::reduce(queue, x));
  static_cast<void>(bf::transform_reduce<float>(queue, x));
  static_cast<void>(bf::dot(queue, x, y));
  static_cast<void>(bf::norm(queue, x));
  static_cast<void>(bf::argmin(queue, x));
  static_cast<void>(bf::argmax(queue, x));
  bf::histogram(queue, keys, more.subspan(0, 50));
  bf::top_k(queue, keys, more.subspan(0, 50));
  bf::argsort(queue, keys, more);
  bf::gather(queue, x, more, y);
  bf::scatter(queue, x, keys, y);
  bf::sort_by_key(queue, keys, words);
  bf::lower_bound(queue, keys, words, more);
  bf::upper_bound(queue, keys, words, more);

  const bf::Expression odd{"x % 2", {{"x", words}}};
  bf::Buffer<u32> fresh{queue, n};
  bf::select(queue, words, odd, fresh, count);
  bf::sort(queue, bf::counted(fresh, count));
  bf::select_indices(queue, odd, more, count);
  bf::partition(queue, words, odd, more, count);
  bf::unique(queue, keys, more, count);
  bf::run_lengths(queue, keys, more, fresh, count);
  bf::reduce_by_key(queue, keys, x, more, y, count);
  bf::inclusive_scan_by_key(queue, keys, x, y);
  bf::exclusive_scan_by_key(queue, keys, x, y);
  const auto offsets = bf::to_device(queue, std::vector<u32>{0, 7, 7, 2000});
  bf::segmented_reduce(queue, x, offsets, y.subspan(0, 3));
  bf::segmented_sort(queue, words, offsets);
  bf::segmented_sort_by_key(queue, words, more, offsets);
  bf::sort(queue, keys.subspan(0, 0));

  // An output that a fault leaves unspecified.
  bf::gather(queue, x.subspan(0, 10), keys, y);
  try {
    queue.finish();
  } catch (const bf::KernelFault&) {
    bf::fill(queue, y, 0.0F);
  }
}

void exact_sums(bf::Queue& queue, const bf::Program& program, const Floats& x, const Floats& y) {
  bf::Accumulator<float> sums{queue, 50};
  program.kernel<bf::Accumulator<float>, Floats, u64>("spread")(queue, n, sums, x, n);
  sums.read(queue, y.subspan(7, 50));
  sums.clear(queue);
  bf::Buffer<u32> cells{queue, n};
  bf::iota(queue, cells);
  bf::scatter_add(queue, x, cells, y);
  static_cast<void>(bf::exact_sum(queue, x));
}

void images(bf::Queue& queue, const Floats& x, const Floats& y) {
  bf::Buffer<u32> indices{queue, n};
  const bf::ImageView<float> from{x, 40, 50, 60};
  const bf::ImageView<float> to{y, 40, 50, 60};
  const bf::ImageView<u32> order{indices, 40, 50};
  bf::copy(queue, from, to);
  bf::add_noise(queue, from, to);
  bf::pixel_order(queue, from, order);
  bf::reorder_pixels(queue, from, order, to);
}

void geometry(bf::Queue& queue, const Floats& x) {
  bf::Buffer<u32> corners{queue, 300};
  bf::iota(queue, corners);
  bf::Bvh tree{queue, x, corners};
  tree.rebuild(queue, x, corners);
  tree.refit(queue, x);
  static_cast<void>(tree.snapshot(queue));
  const auto boxes = bf::to_device(queue, std::array{tree.bounds(queue)});
  const auto rays = bf::to_device(queue, std::array{bf::Ray3f{{0, 0, 0}, {1, 1, 1}}});
  bf::first_hit(queue, tree, rays, bf::Buffer<bf::RayHit>{queue, 1});
  bf::any_hit(queue, tree, rays, bf::Buffer<std::uint8_t>{queue, 1});
  bf::closest_point(queue, tree, x, bf::Buffer<bf::ClosestPoint>{queue, n / 3});
  bf::winding_number(queue, tree, x, bf::Buffer<float>{queue, n / 3});
  bf::signed_distance(queue, tree, x, bf::Buffer<float>{queue, n / 3});
  static_cast<void>(bf::overlaps(queue, tree, boxes));
  static_cast<void>(bf::overlapping_pairs(queue, tree));

  bf::NeighborGrid grid{queue, x, 0.1F};
  grid.rebuild(queue, x, 0.05F);
  bf::Buffer<u64> offsets{queue, (n / 3) + 1};
  bf::neighbors(queue, grid, offsets, bf::Buffer<u32>{queue, n}, {.ascending = false});
  bf::k_nearest(queue, bf::Bvh::of_points(queue, x), x, 3, bf::Buffer<u32>{queue, n / 3 * 3}, {});
}

void searches(bf::Queue& queue, const Floats& x) {
  constexpr auto cosine = bf::Similarity::cosine;
  const bf::DenseRows rows{x, 30};
  const bf::Matches best = bf::exact_knn(queue, cosine, rows, rows, 4);
  static_cast<void>(bf::rerank(queue, cosine, rows, rows, best, 2));
  bf::LshIndex index{queue, bf::LshFamily::projections, 100};
  bf::Buffer<u32> hashes{queue, 100 * index.hashes_per_row()};
  index.hash(queue, rows, hashes);
  index.add(queue, rows);
  index.add_hashes(queue, hashes);
  index.save(queue, "index.bifold");
  index = bf::LshIndex::load(queue, "index.bifold");
  static_cast<void>(index.query(queue, rows, 3));
  static_cast<void>(index.query_hashes(queue, hashes, 3));
  static_cast<void>(bf::advise_lsh(queue, cosine, rows, 2, {.allow_exact = true}));
  static_cast<void>(bf::knn_graph(queue, cosine, rows, 2));
}

void fluid(bf::Queue& queue, const bf::Program& program) {
  const std::vector<bf::Point3f> points{{0, 0, 0}, {0.1F, 0, 0}, {0, 0.1F, 0}};
  bf::Fluid water{queue, {points}, 0.1F, {.sound_speed = 10}};
  water.set_obstacles(queue, {}, {});
  water.attach<u32>(queue, "tags", std::vector<u32>{1, 2, 3});
  water.save(queue, "fluid.bifold");
  water = bf::Fluid::load(queue, "fluid.bifold");
  const auto push = program.kernel<Floats, u64>("push");
  water.after(bf::FluidStage::gravity, [&](bf::Queue& own, const bf::FluidArrays& arrays, auto&) {
    push(own, 3, arrays.density_rates, 3);
  });
  water.step(queue);
  water.advance_to(queue, 1.5 * water.clock(queue).time);
  water.run_built_in(queue, bf::FluidStage::gravity);
  water.pressures(queue, bf::Buffer<float>{queue, 3});
  water.set_bodies(queue, {});
  water.loads(queue, bf::Buffer<bf::FluidLoad>{queue, 1});
  water.sample(queue, water.arrays().positions, bf::Buffer<bf::FluidSample>{queue, 3});
  water.wetted_heights(queue, water.arrays().positions, bf::Buffer<float>{queue, 3});
}

}  // namespace

void every_call() {
  const bf::Device device = bf::default_device();
  bf::warm_up(device, {bf::rehearse_reduce<float>(n)});
  const bf::Program program{device, own_kernels};
  const auto vary = program.kernel<bf::Span<Padded>, Floats, Words, u64>("vary");
  bf::Queue queue{device};
  bf::Buffer<float> x{queue, n};
  bf::Buffer<float> y{queue, n};
  bf::random_uniform(queue, x);

  for (const std::size_t group : {16U, 32U}) {
    bf::Buffer<Padded> records{queue, n};
    bf::Buffer<u32> sparse{queue, n};
    vary(queue, bf::Range{n}.in_groups_of(group), records, y, sparse, n);
    bf::fill(queue, sparse, static_cast<u32>(group));  // for the next round to find in the pool
  }
  transfers(queue, x, y);
  primitives(queue, x, y);
  exact_sums(queue, program, x, y);
  images(queue, x, y);
  geometry(queue, x);
  searches(queue, x);
  fluid(queue, program);
}

}  // namespace debugging
