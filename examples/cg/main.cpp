// Solves a sparse linear system by conjugate gradients, with the same bits on every device.
#include "csr.hpp"
#include "kernels.hpp"
#include "matrix_market.hpp"
#include "options.hpp"
#include "ranks.hpp"
#include "solver.hpp"
#include "triplets.hpp"
#include "types.hpp"

#include <bit>
#include <exception>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

/// FNV-1a over each value's bytes, lowest first.
u64 digest(std::span<const f64> values) {
  u64 hash = 0xcbf29ce484222325;
  for (const f64 value : values) {
    for (int shift = 0; shift < 64; shift += 8) {
      hash = (hash ^ ((std::bit_cast<u64>(value) >> shift) & 0xff)) * 0x100000001b3;
    }
  }
  return hash;
}

/// This rank's rows. Each rank reads and checks the whole of a file.
Csr own_rows(bf::Queue& queue, const bf::Program& program, const Ranks& ranks,
             const Options& options) {
  if (!options.path) {
    const u32 grid = options.grid.value_or(32);
    return to_csr(queue, program,
                  poisson(queue, program, grid, ranks.share_of(grid * grid * grid)));
  }
  if (options.path == "-" && ranks.count() > 1) {
    throw std::runtime_error{"standard input reaches only one rank: name a file"};
  }
  const Csr whole = to_csr(queue, program, read_matrix_market(queue, *options.path));
  return part_of(whole, ranks.share_of(whole.size));
}

void run(Ranks& ranks, const Options& options, std::ostream& out) {
  const bf::Device device = ranks.device();
  if (!device.info().fp64) {
    throw bf::NoDevice{device.info().name +
                       " lacks double precision: set BIFOLD_DEVICE to another"};
  }
  out << "device: " << device.info().name << " (" << bf::backend_name() << ")\n";
  if (ranks.count() > 1) out << "ranks: " << ranks.count() << '\n';
  out << std::flush;

  bf::Queue queue{device};
  const bf::Program program{
      device, kernels::cg, {.includes = {kernels::csr, kernels::solver, kernels::triplets}}};
  Csr a = own_rows(queue, program, ranks, options);
  const Solution solution = solve(queue, program, ranks, a, options.solver);

  const std::vector<f64> own_entries{static_cast<f64>(entries_in(queue, a))};
  const std::vector<f64> entries = ranks.collect(queue, bf::to_device(queue, own_entries));
  const u64 hash = digest(ranks.collect(queue, solution.x));
  const bf::BuildCounts builds = device.build_counts();
  out << "size: " << a.size << " rows, "
      << static_cast<u64>(std::reduce(entries.begin(), entries.end())) << " entries\n"
      << "programs: " << builds.compiled << " compiled, " << builds.loaded << " from the cache\n"
      << "iterations: " << solution.iterations << '\n'
      << "relative residual: " << solution.residual << '\n'
      << "digest: " << std::hex << std::setfill('0') << std::setw(16) << hash << '\n'
      << std::flush;
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  Ranks ranks{argc, argv};
  // All ranks get the same result or the same error, so only the first prints.
  std::ostream nowhere{nullptr};
  std::ostream& out = ranks.rank() == 0 ? std::cout : nowhere;
  std::ostream& errors = ranks.rank() == 0 ? std::cerr : nowhere;
  try {
    const Options options = parse_options(std::vector<std::string>(argv + 1, argv + argc));
    if (options.help) {
      out << usage << std::flush;
    } else {
      ranks.together([&] { run(ranks, options, out); });
    }
    if (ranks.rank() == 0 && !out) throw std::runtime_error{"cannot write to the standard output"};
    return 0;
  } catch (const UsageError& error) {
    errors << error.what() << '\n';
    return 2;
  } catch (const bf::KernelFault& fault) {
    errors << "row " << fault.index() + 1 << ' ' << fault.cause() << '\n';
    return 1;
  } catch (const std::exception& error) {
    errors << error.what() << '\n';
    return 1;
  }
}
