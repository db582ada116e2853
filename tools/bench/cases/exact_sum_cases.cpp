// Exact sums beside plain ones. Both sides' times include clearing the sums and reading them.
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "algorithm_cases.hpp"
#include "kernels.hpp"
#include "peers/exact_sum_peers.hpp"
#include "trial.hpp"

namespace bench {
namespace {

constexpr std::size_t most_scratch_for_a_term = 48;

/// Exact for terms below 2^15 that are multiples of 2^-96, and sums below 2^31. Only the grid has
/// finer terms, and what they lose lies some forty bits below their sums' last place.
class FixedPointSum {
 public:
  void add(double term) {
    // Two conversions to 64 bits are several times as fast as one to 128.
    const double scaled = term * 0x1p48;
    const auto high = static_cast<std::int64_t>(scaled);
    const auto low = static_cast<std::int64_t>((scaled - static_cast<double>(high)) * 0x1p48);
    units_ += (high * (Wide{1} << 48)) + low;
  }

  template <class T>
  [[nodiscard]] T rounded() const {
    return static_cast<T>(units_) * T{0x1p-96};
  }

 private:
  __extension__ using Wide = __int128;

  Wide units_ = 0;
};

/// Bifold's sums must be exact. A peer rounds as it goes, so its errors may total 1% of the sums'
/// magnitudes; a single sum, which may be near zero by chance, is not checked.
template <class T>
bool sums_are_right(const std::vector<T>& got, const std::vector<FixedPointSum>& sums, bool ours) {
  double error = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double wanted = sums[i].rounded<T>();
    error += std::abs(got[i] - wanted);
    magnitude += std::abs(wanted);
  }
  return ours ? error == 0 : sums.size() == 1 || error <= magnitude / 100;
}

template <class T>
Rows measure_sums(bf::Queue& queue, const Case& self, const bf::Span<T>& output,
                  const std::vector<FixedPointSum>& sums, Workload work) {
  work.reset = [&] { bf::fill(queue, output, std::numeric_limits<T>::quiet_NaN()); };
  work.is_right = [&](bool ours) { return sums_are_right(bf::to_host(queue, output), sums, ours); };
  return measure(queue, self, work);
}

/// Uniform in [-1/2, 1/2).
template <class T>
T centered(u64 bits) {
  constexpr unsigned digits = std::numeric_limits<T>::digits;
  return (static_cast<T>(bits >> (64 - digits)) / static_cast<T>(u64{1} << digits)) - T{0.5};
}

template <class T>
std::string bytes_of_a_cell(bf::Queue& queue, std::size_t most_by_default) {
  const auto judged = [&](const bf::AccumulatorOptions& options, std::size_t most) {
    constexpr std::size_t cells = 1U << 16U;
    const std::size_t bytes = bf::Accumulator<T>{queue, cells, options}.memory_bytes();
    return fmt::format("{}{}", bytes / cells, bytes > most * cells ? " MISSED" : "");
  };
  return fmt::format("f{}: {} bytes a cell, or {} for a range of 2^40", 8 * sizeof(T),
                     judged({}, most_by_default),
                     judged({.largest = 0x1p10, .resolution = 0x1p-30}, 16));
}

Rows grid_case(bf::Queue& queue, const Case& self, u32 side) {
  const Trial trial{queue, self};
  const std::vector<bf::f32x4> particles = drawn(self.n, [](u64 bits) {
    const auto part = [&](u64 which) { return centered<float>(mixed(bits + which)); };
    return bf::f32x4{part(0), part(1), part(2), part(3)};
  });
  const std::size_t row = side + 2;
  std::vector<FixedPointSum> sums(4 * row * row * row);
  for (u32 i = 0; i < self.n; ++i)
    peers::spread_particle(i, particles[i], side, [&](u32 at, float term) { sums[at].add(term); });

  const bf::Span<const bf::f32x4> in = bf::to_device(queue, particles).span();
  const bf::Span<float> out = span_for<float>(queue, self, sums.size());
  bf::Accumulator<float> grid{queue, sums.size()};
  const auto to_grid =
      bf::Program{queue.device(), kernels::to_grid}
          .kernel<bf::Span<const bf::f32x4>, u32, bf::Accumulator<float>>("to_grid");
  const auto transfer = [&](bf::Queue& on) {
    grid.clear(on);
    to_grid(on, self.n, in, side, grid);
    grid.read(on, out);
  };
  Rows rows = measure_sums(queue, self, out, sums,
                           trial.workload(transfer, peers::to_grid(queue, in, side, out), 0));
  rows.front().remark = bytes_of_a_cell<float>(queue, 144);
  if (queue.device().info().fp64) rows.front().remark += "; " + bytes_of_a_cell<double>(queue, 576);
  return rows;
}

struct Scatter {
  std::size_t cells;
  bool wide = false;  ///< Each term is scaled by a power of two from 2^-30 to 2^9.
};

template <class T>
Rows scatter_case(bf::Queue& queue, const Case& self, Scatter scatter) {
  Trial trial{queue, self};
  const std::vector<T> terms = drawn(self.n, [&](u64 bits) {
    const T term = centered<T>(bits);
    return scatter.wide ? std::ldexp(term, static_cast<int>(mixed(bits) % 40) - 30) : term;
  });
  const std::vector<u32> places =
      drawn(self.n, [&](u64 bits) { return static_cast<u32>(bits % scatter.cells); });
  std::vector<FixedPointSum> sums(scatter.cells);
  for (std::size_t i = 0; i < self.n; ++i) sums[places[i]].add(terms[i]);

  const auto in = trial.input(terms);
  const auto indices = trial.input(places);
  const bf::Span<T> out = span_for<T>(queue, self, scatter.cells);
  const auto add = [&](bf::Queue& on) {
    bf::fill(on, out, T{});
    bf::scatter_add(on, in, indices, out);
  };
  return measure_sums(queue, self, out, sums,
                      trial.workload(add, peers::scatter_add(queue, in, indices, out),
                                     most_scratch_for_a_term * self.n));
}

template <class T>
Rows total_case(bf::Queue& queue, const Case& self) {
  const RandomData<T> input{queue, span_for<T>(queue, self, self.n)};
  std::vector<FixedPointSum> sums(1);
  for (std::size_t i = 0; i < self.n; ++i) sums[0].add(input[i]);
  const bf::Span<T> out = span_for<T>(queue, self, 1);
  bf::Buffer<T> copied{queue, self.n};
  return measure_sums(queue, self, out, sums,
                      {.ours = [&](bf::Queue& on) { bf::exact_sum(on, input, out); },
                       .peers = reduce_peers<T>(queue, input.span(), out),
                       .reset = {},
                       .is_right = {},
                       .copy = [&] { bf::copy(queue, input, copied); }});
}

}  // namespace

std::vector<Case> exact_sum_cases(const bf::DeviceInfo& device) {
  const bool gpu = device.kind == bf::DeviceKind::gpu;
  const u32 side = gpu ? 80 : 20;
  const std::size_t terms = std::size_t{1} << (gpu ? 26U : 20U);
  const std::size_t total = std::size_t{1} << (gpu ? 28U : 24U);

  std::vector<Case> cases;
  // `bytes` is the most that one allocation takes for each element.
  const auto add_if_it_fits = [&](Case each, std::size_t n, std::size_t bytes) {
    each.n = n;
    if (n * bytes <= std::min<u64>(device.max_allocation_bytes, device.memory_bytes / 2))
      cases.push_back(std::move(each));
  };
  const auto add_scatter = [&](std::string_view suffix, auto run, Scatter scatter) {
    add_if_it_fits(with(fmt::format("scatter_add{}", suffix), run, scatter), terms,
                   most_scratch_for_a_term);
  };
  add_if_it_fits(with("accumulate_grid", grid_case, side),
                 std::size_t{peers::particles_in_a_cell} * side * side * side, 80);
  add_scatter("_one", scatter_case<float>, {1});
  add_scatter("_few", scatter_case<float>, {1024});
  add_scatter("", scatter_case<float>, {terms / 64});
  add_scatter("_many", scatter_case<float>, {terms / 4});
  add_scatter("_wide", scatter_case<float>, {terms / 64, true});
  if (device.fp64) add_scatter("_f64", scatter_case<double>, {terms / 64});
  add_if_it_fits({"exact_sum_f32", 0, total_case<float>}, total, sizeof(float));
  if (device.fp64) add_if_it_fits({"exact_sum_f64", 0, total_case<double>}, total, sizeof(double));
  return cases;
}

}  // namespace bench
