#include "ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "lines.hpp"

namespace cli {
namespace {

std::optional<std::size_t> count_in_variable(const char* name) {
  const char* const text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  const double number = formats::parse_number(text == nullptr ? "" : text).value_or(-1);
  return number >= 0 && number < 1e9 ? std::optional{static_cast<std::size_t>(number)}
                                     : std::nullopt;
}

}  // namespace

Launch launch_in_environment() {
  // Open MPI; MPICH and Intel MPI; MVAPICH; and Slurm, within which the others may run.
  constexpr std::array<std::pair<const char*, const char*>, 4> launchers{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};
  for (const auto& [rank, size] : launchers) {
    if (const auto copies = count_in_variable(size))
      return {count_in_variable(rank).value_or(0), std::max<std::size_t>(*copies, 1)};
  }
  return {};
}

}  // namespace cli
