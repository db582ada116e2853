// SPHERIC's test 2: a dam break against a block, with wave gauges and pressure sensors where
// Kleefsman and others had them. It prints their series and the block's load as CSV.
//
//   wave-impact [PARTICLES_ACROSS [SECONDS]] > series.csv
#include <bifold/bifold.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <exception>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bf = bifold;

namespace {

// In metres, with y up.
constexpr bf::Box3f tank{{0, 0, 0}, {3.22F, 2.5F, 1}};
constexpr bf::Box3f block{{0.6635F, 0, 0.2985F}, {0.8245F, 0.161F, 0.7015F}};
constexpr bf::Box3f reservoir{{1.992F, 0, 0}, {3.22F, 0.55F, 1}};

constexpr std::array<bf::Point3f, 4> gauges{
    {{0.496F, 0, 0.5F}, {0.992F, 0, 0.5F}, {1.488F, 0, 0.5F}, {2.638F, 0, 0.5F}}};

// Four up the block's face, and four along its top.
constexpr std::array<bf::Point3f, 8> sensors{{{0.8245F, 0.021F, 0.4745F},
                                              {0.8245F, 0.061F, 0.4745F},
                                              {0.8245F, 0.101F, 0.4745F},
                                              {0.8245F, 0.141F, 0.4745F},
                                              {0.8035F, 0.161F, 0.5255F},
                                              {0.7635F, 0.161F, 0.5255F},
                                              {0.7235F, 0.161F, 0.5255F},
                                              {0.6835F, 0.161F, 0.5255F}}};

constexpr double row_interval = 0.002;  // s

bf::Fluid full_reservoir(bf::Queue& queue, int across) {
  const bf::FluidOptions options{.box = tank};
  const float spacing = 1 / static_cast<float>(across);
  const bf::WaterParticles water =
      bf::fill_water(queue, std::array{bf::WaterBlock{reservoir}}, spacing, options);
  return {queue, water.start(), spacing, options};
}

void place_block(bf::Queue& queue, bf::Fluid& fluid) {
  const auto& [a, b] = block;
  const std::vector<bf::Point3f> corners{a,
                                         {b.x, a.y, a.z},
                                         {a.x, b.y, a.z},
                                         {b.x, b.y, a.z},
                                         {a.x, a.y, b.z},
                                         {b.x, a.y, b.z},
                                         {a.x, b.y, b.z},
                                         b};
  // It stands on the floor, and so needs no bottom.
  const std::vector<std::array<std::uint32_t, 3>> faces{{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6},
                                                        {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5},
                                                        {2, 6, 7}, {2, 7, 3}};
  fluid.set_bodies(queue, std::array{bf::FluidBody{corners, faces}});
}

void run(bf::Queue& queue, bf::Fluid& fluid, double end) {
  const bf::Buffer<bf::Point3f> gauge_points = bf::to_device(queue, gauges);
  const bf::Buffer<bf::Point3f> sensor_points = bf::to_device(queue, sensors);
  bf::Buffer<float> heights{queue, gauges.size()};
  bf::Buffer<bf::FluidSample> samples{queue, sensors.size()};
  bf::Buffer<bf::FluidLoad> loads{queue, fluid.body_count() + 1};

  std::cout << "time,H1,H2,H3,H4,P1,P2,P3,P4,P5,P6,P7,P8,block.force_x,block.force_y\n";
  for (bf::FluidClock clock;;) {
    fluid.wetted_heights(queue, gauge_points, heights);
    fluid.sample(queue, sensor_points, samples);
    fluid.loads(queue, loads);
    clock = fluid.clock(queue);
    std::cout << clock.time;
    for (const float height : bf::to_host(queue, heights)) std::cout << ',' << height;
    for (const bf::FluidSample& sample : bf::to_host(queue, samples))
      std::cout << ',' << sample.pressure;
    const bf::Point3f force = bf::to_host(queue, loads).front().force;
    std::cout << ',' << force.x << ',' << force.y << '\n';
    if (clock.time >= end) return;

    // `advance_to` would wait after each step, and shorten some.
    const long steps =
        clock.steps == 0 ? 1 : std::max(1L, std::lround(row_interval / clock.time_step));
    for (long i = 0; i < steps; ++i) fluid.step(queue);
  }
}

template <class T>
T number_in(std::string_view text, std::string_view name, int least, int most) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc{} && end == text.data() + text.size() && value >= least && value <= most)
    return value;
  throw std::invalid_argument{std::string{name} + " must be a number from " +
                              std::to_string(least) + " to " + std::to_string(most) + ", but is " +
                              std::string{text}};
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  if (words.size() > 2)
    throw std::invalid_argument{"usage: wave-impact [PARTICLES_ACROSS [SECONDS]]"};
  const int across = words.empty() ? 100 : number_in<int>(words[0], "PARTICLES_ACROSS", 4, 1000);
  const double end = words.size() < 2 ? 6 : number_in<double>(words[1], "SECONDS", 0, 1000);

  bf::Queue queue{bf::default_device()};
  bf::Fluid fluid = full_reservoir(queue, across);
  place_block(queue, fluid);
  const auto start = std::chrono::steady_clock::now();
  run(queue, fluid, end);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (!std::cout.flush()) throw std::runtime_error{"cannot write the series"};
  std::cerr << fluid.size() << " particles, " << fluid.clock(queue).steps << " steps, "
            << taken.count() << " s on " << queue.device().info().name << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
