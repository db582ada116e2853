// Each allocation fails in turn, in the algorithms that resources.cpp does not name.

#include <functional>

#include "fluid/scenes.hpp"
#include "harness/reference.hpp"
#include "lsh/rows.hpp"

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
  const bf::Operator first{"a", {"wide.kernel", "typedef struct { u32 words[64]; } Wide;"}};
  bf::Queue outer{device()};
  const std::size_t size = std::min<std::size_t>(max_size(), 40'000);
  const std::vector<Wide> values = random_values<Wide>(size);
  const auto wide = bf::to_device(outer, values);
  const auto keys = bf::to_device(outer, std::vector<i32>(size, 5));
  Fenced<i32> run_keys{outer, {77}};
  Fenced<Wide> totals{outer, {Wide{}}};
  Fenced<u32> count{outer, {77}};
  outer.finish();
  std::size_t refusals = 0;
  for (std::size_t extra = 0;; ++refusals) {
    try {
      const Squeeze squeeze{extra};
      bf::Queue queue{device()};
      bf::reduce_by_key(queue, keys, wide, run_keys, totals, count, {first});
      queue.finish();
      break;
    } catch (const bf::OutOfMemory& error) {
      extra += bytes_lacking(error);
    }
    check_bits(run_keys.read(), {77});
    check_bits(totals.read(), {Wide{}});
    check_bits(count.read(), {77});
  }
  CHECK_GT(refusals, 0);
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
