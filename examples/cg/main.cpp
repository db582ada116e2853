// Solves a sparse linear system by conjugate gradients, with the same bits on every device.
#include "csr.hpp"
#include "matrix_market.hpp"
#include "options.hpp"
#include "solver.hpp"
#include "triplets.hpp"
#include "types.hpp"

#include <bit>
#include <exception>
#include <iomanip>
#include <iostream>
#include <span>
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

void run(const Options& options) {
  const bf::Device device = bf::default_device();
  if (!device.info().fp64) {
    throw bf::NoDevice{device.info().name +
                       " lacks double precision: set BIFOLD_DEVICE to another"};
  }
  std::cout << "device: " << device.info().name << " (" << bf::backend_name() << ")\n"
            << std::flush;

  bf::Queue queue{device};
  const Csr a = to_csr(queue, options.path ? read_matrix_market(queue, *options.path)
                                           : poisson(queue, options.grid.value_or(32)));
  const Solution solution = solve(queue, a, options.solver);

  const u32 entries = bf::to_host(queue, a.starts.subspan(a.rows)).front();
  const u64 hash = digest(bf::to_host(queue, solution.x));
  const bf::BuildCounts builds = device.build_counts();
  std::cout << "size: " << a.rows << " rows, " << entries << " entries\n"
            << "programs: " << builds.compiled << " compiled, " << builds.loaded
            << " from the cache\n"
            << "iterations: " << solution.iterations << '\n'
            << "relative residual: " << solution.residual << '\n'
            << "digest: " << std::hex << std::setfill('0') << std::setw(16) << hash << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  try {
    const Options options = parse_options(std::vector<std::string>(argv + 1, argv + argc));
    if (options.help) {
      std::cout << usage;
    } else {
      run(options);
    }
    return 0;
  } catch (const bf::NoDevice& error) {
    std::cerr << error.what() << '\n';
    return 2;
  } catch (const bf::KernelFault& fault) {
    std::cerr << "row " << fault.index() + 1 << ' ' << fault.cause() << '\n';
    return 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
