#include "jobs.hpp"

#include <bifold/bifold.h>
#include <bifold/fluid_water.hpp>
#include <bifold/shapes.hpp>
#include <bifold/signed_distance.hpp>

#include <cmath>
#include <memory>
#include <string_view>

namespace soak {
namespace {

namespace bf = bifold;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <class... Ranges>
u64 hash_of(bf::Queue& queue, const Ranges&... ranges) {
  u64 hash = 0;
  const auto add = [&](const auto& values) {
    const std::span bytes = std::as_bytes(std::span{values});
    hash = (31 * hash) +
           std::hash<std::string_view>{}({std::bit_cast<const char*>(bytes.data()), bytes.size()});
  };
  (add(bf::to_host(queue, ranges)), ...);
  return hash;
}

struct Shared {
  Shared(bf::Queue& queue, std::size_t count) : size{count} {
    bf::random_uniform(queue, reals = {queue, size});
    bf::random_bits(queue, words = {queue, size});
    std::vector<u32> corners(size / 90 * 3);
    for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = static_cast<u32>(i);
    tree.rebuild(queue, points(), bf::to_device(queue, corners));
    queue.finish();
  }

  [[nodiscard]] bf::Span<const float> points() const { return reals.subspan(0, size / 30 * 3); }

  std::size_t size;
  bf::Buffer<float> reals;
  bf::Buffer<u32> words;
  bf::Bvh tree;
};

u64 scan(bf::Queue& queue, const Shared& in) {
  bf::Buffer<float> sums{queue, in.size};
  bf::Buffer<float> total{queue, 1};
  bf::inclusive_scan(queue, in.reals, sums);
  bf::reduce(queue, sums, total);
  return hash_of(queue, sums, total);
}

u64 sort(bf::Queue& queue, const Shared& in) {
  bf::Buffer<u32> keys{queue, in.size};
  bf::Buffer<float> values{queue, in.size};
  bf::copy(queue, in.words, keys);
  bf::copy(queue, in.reals, values);
  bf::sort_by_key(queue, keys, values);
  return hash_of(queue, keys, values);
}

u64 select(bf::Queue& queue, const Shared& in) {
  return hash_of(queue, bf::select(queue, in.words, "x % 3 == 0"));
}

u64 runs(bf::Queue& queue, const Shared& in) {
  bf::Buffer<u32> keys{queue, in.size};
  bf::transform(queue, {"(u32)(x > 0.02f)", {{"x", in.reals}}}, keys);
  return hash_of(queue, bf::reduce_by_key(queue, keys, in.reals).values);
}

// The first buffer is freed while the second queue may still be reading it.
u64 two_queues(bf::Queue& queue, const Shared& in) {
  bf::Queue other{queue.device()};
  bf::Buffer<u32> sums{other, in.size};
  {
    bf::Buffer<u32> first{queue, in.size};
    bf::exclusive_scan(queue, in.words, first);
    other.wait_for(queue.record());
    bf::inclusive_scan(other, first, sums);
  }
  bf::Buffer<u32> reused{queue, in.size};
  bf::fill(queue, reused, 7);
  return hash_of(other, sums);
}

u64 mirror(bf::Queue& queue, const Shared& in) {
  bf::MirroredVector<u32> keys{queue.device(), in.size};
  bf::copy(queue, in.words, keys.overwrite_device(queue));
  keys.part(3, 5).write_host()[0] = 1;
  bf::sort(bf::Site::device(queue), keys);
  return keys.read_host()[in.size / 2] + hash_of(queue, keys.read_device(queue));
}

u64 fault(bf::Queue& queue, const Shared& in) {
  bf::Buffer<float> out{queue, in.size};
  try {
    bf::gather(queue, in.reals, in.words, out);
    queue.finish();
  } catch (const bf::KernelFault& raised) {
    return raised.index();
  }
  throw std::logic_error{"random indices raised no fault"};
}

u64 tree(bf::Queue& queue, const Shared& in) {
  const bf::Span<const float> points = in.reals.subspan(in.size - 300);
  bf::Buffer<bf::ClosestPoint> shared{queue, 100};
  bf::Buffer<bf::ClosestPoint> own{queue, 100};
  bf::Buffer<u32> corners{queue, in.tree.size() * 3};
  bf::iota(queue, corners);
  bf::closest_point(queue, in.tree, points, shared);
  bf::closest_point(queue, bf::Bvh{queue, in.points(), corners}, points, own);
  return hash_of(queue, shared, own);
}

u64 neighbors(bf::Queue& queue, const Shared& in) {
  const float radius = 3 / std::cbrt(static_cast<float>(in.size));
  return hash_of(queue, bf::neighbors(queue, bf::NeighborGrid{queue, in.points(), radius}).indices);
}

bf::Fluid pool_of(bf::Queue& queue, std::size_t particles) {
  std::vector<bf::Point3f> positions(particles);
  const auto at = [](std::size_t cell) { return 0.1F * (static_cast<float>(cell) + 0.5F); };
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = {at(i % 20), at(i / 400), at(i / 20 % 20)};
  return {queue, {positions}, 0.1F, {.box = bf::Box3f{{}, {3, 100, 2}}}};
}

u64 fluid(bf::Queue& queue, const Shared& in) {
  bf::Fluid water = pool_of(queue, in.size / 100);
  for (int step = 0; step < 5; ++step) water.step(queue);
  return hash_of(queue, water.arrays().positions);
}

u64 bodies(bf::Queue& queue, const Shared& in) {
  const std::vector<bf::Point3f> vertices{
      {2.05F, 0, 0}, {2.5F, 0, 0}, {2.05F, 0.5F, 0}, {2.05F, 0, 0.5F}};
  const std::vector<std::array<u32, 3>> faces{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
  const bf::FluidBody wedge{vertices, faces, {}, {}, {{.density = 500}}};
  bf::Fluid water = pool_of(queue, in.size / 100);
  water.set_bodies(queue, {&wedge, 1});
  water.set_tank_motion(queue, {.sinusoids = {{1, {0.01, 0, 0}}}});
  for (int step = 0; step < 3; ++step) water.step(queue);
  bf::Buffer<bf::FluidLoad> loads{queue, 2};
  water.loads(queue, loads);
  const bf::WaterBlock block{{{2, 0, 0}, {2.6F, 0.6F, 0.6F}}};
  const bf::WaterParticles around = bf::fill_water(queue, {&block, 1}, 0.1F, {}, {{&wedge, 1}});
  return water.digest(queue) + hash_of(queue, loads, bf::to_device(queue, around.positions));
}

u64 exact_sums(bf::Queue& queue, const Shared& in) {
  bf::Buffer<u32> cells{queue, in.size};
  bf::Buffer<float> sums{queue, 100};
  bf::transform(queue, {"x % 100", {{"x", in.words}}}, cells);
  bf::fill(queue, sums, bf::exact_sum(queue, in.reals));
  bf::scatter_add(queue, in.reals, cells, sums);
  return bf::digest(queue, sums);
}

u64 comparison(bf::Queue& queue, const Shared& in) {
  bf::Buffer<u32> keys{queue, in.size};
  bf::Buffer<u32> merged{queue, in.size + 100};
  bf::Buffer<u32> best{queue, 10};
  bf::copy(queue, in.words, keys);
  bf::sort(queue, keys, bf::Comparison{"a < b"});
  bf::merge(queue, keys, keys.subspan(0, 100), merged, bf::Comparison{"a < b"});
  bf::top_k(queue, in.reals, best);
  return hash_of(queue, merged, best);
}

u64 other_types(bf::Queue& queue, const Shared& in) {
  bf::Buffer<std::uint16_t> keys{queue, in.size};
  bf::Buffer<bf::Point3f> points{queue, in.size};
  bf::transform(queue, {"x >> 17", {{"x", in.words}}}, keys);
  bf::sort(queue, keys);
  bf::transform(queue, {"to_point(normalize(make_vec3f(sin(x), exp(x), x)))", {{"x", in.reals}}},
                points);
  bf::inclusive_scan(queue, points, points);
  return hash_of(queue, keys, points);
}

u64 doubles(bf::Queue& queue, const Shared& in) {
  if (!queue.device().info().fp64) return 0;
  bf::Buffer<double> numbers{queue, in.points().size()};
  bf::Buffer<u32> corners{queue, in.tree.size() * 3};
  bf::Buffer<bf::BasicClosestPoint<bf::Point3d>> closest{queue, 20};
  bf::transform(queue, {"x", {{"x", in.points()}}}, numbers);
  bf::iota(queue, corners);
  const bf::BasicBvh<bf::Point3d> mesh{queue, numbers, corners, {.for_distances = true}};
  bf::closest_point(queue, mesh, numbers.subspan(1, 60), closest);
  const bf::BasicNeighborGrid<bf::Point2d> grid{queue, numbers.subspan(0, numbers.size() / 2 * 2),
                                                5 / std::sqrt(static_cast<double>(in.size))};
  return bf::digest(queue, closest) + hash_of(queue, bf::neighbors(queue, grid).indices);
}

// The graph, and all that only it holds, go while the other queue may still be replaying it.
u64 replays(bf::Queue& queue, const Shared& in) {
  bf::Buffer<u32> keys{queue, in.size};
  bf::copy(queue, in.words, keys);
  bf::Queue other{queue.device()};
  {
    const bf::Graph step = bf::capture(queue, [&] {
      bf::Buffer<u32> sums{queue, in.size};
      bf::inclusive_scan(queue, keys, sums);
      bf::sort(queue, sums);
      bf::copy(queue, sums, keys);
    });
    step.replay(queue, 2);
    step.replay(other);
  }
  bf::Buffer<u32> reused{queue, in.size};
  bf::fill(queue, reused, 7);
  return hash_of(other, keys);
}

u64 signs(bf::Queue& queue, const Shared& in) {
  const bf::Span<const float> points = in.reals.subspan(in.size - 60);
  bf::Buffer<float> distances{queue, 20};
  bf::Buffer<u32> nearest{queue, std::size_t{20} * 16};
  bf::signed_distance(queue, in.tree, points, distances);
  bf::k_nearest(queue, bf::Bvh::of_points(queue, in.points()), points, 16, nearest, {});
  return hash_of(queue, distances, nearest);
}

void must(bifold_status status) {
  if (status != BIFOLD_OK) throw std::runtime_error{bifold_last_message()};
}

/// All threads launch it. It outlives its program, and the handle of its device.
const bifold_kernel* c_kernel() {
  static const std::shared_ptr<bifold_kernel> kernel = [] {
    bifold_device* device = nullptr;
    bifold_program* program = nullptr;
    bifold_kernel* made = nullptr;
    const bifold_source source{"ramp", R"(
      KERNEL void ramp(GLOBAL f32* x, u64 n, Fault fault) {
        if (global_id(0) < n) x[global_id(0)] *= (f32)global_id(0);
        if (global_id(0) == n / 2) raise_fault(fault, global_id(0));
      })"};
    must(bifold_device_create(nullptr, &device));
    must(bifold_program_create(device, source, nullptr, &program));
    must(bifold_kernel_create(program, "ramp", &made));
    bifold_program_destroy(program);
    bifold_device_destroy(device);
    return std::shared_ptr<bifold_kernel>{made, bifold_kernel_destroy};
  }();
  return kernel.get();
}

// Each thread must get the index of its own fault, and the message of its own refusal.
u64 c_api(bf::Queue& /*queue*/, const Shared& in) {
  bifold_device* device = nullptr;
  bifold_queue* queue = nullptr;
  bifold_buffer* terms = nullptr;
  bifold_number sum{};
  must(bifold_device_create(nullptr, &device));
  must(bifold_queue_create(device, &queue));
  bifold_device_destroy(device);
  must(bifold_buffer_create(queue, BIFOLD_F32, in.size, &terms));
  const bifold_span all = bifold_buffer_span(terms);
  must(bifold_fill_f32(queue, all, 0.1F));
  const std::array arguments{bifold_arg_span(all), bifold_arg_uint(in.size),
                             bifold_arg_fault("half way")};
  must(bifold_launch(queue, c_kernel(), bifold_range_1d(in.size), arguments.data(),
                     arguments.size()));
  if (bifold_queue_finish(queue) != BIFOLD_KERNEL_FAULT || bifold_last_fault_index() != in.size / 2)
    throw std::logic_error{"a launch lost its fault"};
  must(bifold_exact_sum_to_host(queue, all, &sum));
  if (bifold_exact_sum(queue, all, all) == BIFOLD_OK)
    throw std::logic_error{"a sum took many results"};
  const u64 refusal = std::hash<std::string_view>{}(bifold_last_message());
  bifold_queue_destroy(queue);
  bifold_buffer_destroy(terms);
  return refusal + std::bit_cast<u64>(sum);
}

u64 graph(bf::Queue& queue, const Shared& in) {
  const bf::DenseRows rows{in.reals.subspan(0, in.size / 256 * 16), 16};
  return hash_of(queue, bf::knn_graph(queue, bf::Similarity::cosine, rows, 5).ids);
}

u64 image(bf::Queue& queue, const Shared& in) {
  const bf::ImageView clean{in.reals, 100, in.size / 100};
  const bf::ImageView noisy{bf::Buffer<float>{queue, in.size}, 100, in.size / 100};
  const bf::ImageView order{bf::Buffer<u32>{queue, in.size}, 100, in.size / 100};
  bf::add_noise(queue, clean, noisy);
  bf::pixel_order(queue, noisy, order);
  return hash_of(queue, order.pixels());
}

}  // namespace

std::vector<Job> jobs_of_size(bf::Queue& queue, std::size_t size) {
  const auto in = std::make_shared<const Shared>(queue, size);
  const auto halve = bf::Program{queue.device(), R"(
    KERNEL void halve(GLOBAL const u32* x, GLOBAL u32* y, u64 n) {
      if (global_id(0) < n) y[global_id(0)] = x[global_id(0)] / 2;
    })"}
                         .kernel<bf::Span<const u32>, bf::Span<u32>, u64>("halve");
  const auto launch = [halve](bf::Queue& on, const Shared& shared) {
    bf::Buffer<u32> halves{on, shared.size};
    halve(on, shared.size, shared.words, halves, shared.size);
    return hash_of(on, halves);
  };
  const auto spread = bf::Program{queue.device(), R"(
    #include <bifold/accumulate.kernel>
    KERNEL void spread(AccumulatorF32 sums, GLOBAL const f32* x, u64 n) {
      if (global_id(0) < n) accumulate(sums, global_id(0) % 7, x[global_id(0)]);
    })"}
                          .kernel<bf::Accumulator<float>, bf::Span<const float>, u64>("spread");
  const auto accumulate = [spread](bf::Queue& on, const Shared& shared) {
    bf::Accumulator<float> sums{on, 7};
    bf::Buffer<float> totals{on, 7};
    spread(on, shared.size, sums, shared.reals, shared.size);
    sums.read(on, totals);
    return hash_of(on, totals);
  };
  const auto job = [&](const std::string& name, auto work) {
    return Job{name + " of " + std::to_string(size),
               [in, work = std::move(work)](bf::Queue& on) { return work(on, *in); }};
  };
  return {job("scan", scan),
          job("sort", sort),
          job("select", select),
          job("runs", runs),
          job("queues", two_queues),
          job("mirror", mirror),
          job("fault", fault),
          job("tree", tree),
          job("neighbors", neighbors),
          job("fluid", fluid),
          job("graph", graph),
          job("image", image),
          job("launch", launch),
          job("bodies", bodies),
          job("exact sums", exact_sums),
          job("comparison", comparison),
          job("other types", other_types),
          job("doubles", doubles),
          job("replays", replays),
          job("signs", signs),
          job("C API", c_api),
          job("accumulator", accumulate)};
}

}  // namespace soak
