#include "mpi_cases.hpp"

#include <bifold/mpi.hpp>

#include "trial.hpp"

namespace bench {
namespace {

struct RunningMpi {
  RunningMpi() { MPI_Init(nullptr, nullptr); }
  RunningMpi(const RunningMpi&) = delete;
  RunningMpi& operator=(const RunningMpi&) = delete;
  ~RunningMpi() { MPI_Finalize(); }
};

const bf::mpi::Communicator& one_rank() {
  all_ranks();
  static const bf::mpi::Communicator self{MPI_COMM_SELF};
  return self;
}

Rows mpi_scan_case(bf::Queue& queue, const Case& self) {
  std::vector<float> values = zeros_and_ones<float>(self.n);
  Trial trial{queue, self};
  const auto input = trial.input(values);
  std::partial_sum(values.begin(), values.end(), values.begin());
  const auto output = trial.output(std::move(values));
  return trial.run([&](bf::Queue& on) { bf::mpi::inclusive_scan(on, one_rank(), input, output); },
                   {{"local", "", [&] { bf::inclusive_scan(queue, input, output); }}});
}

Rows mpi_reduce_case(bf::Queue& queue, const Case& self) {
  const std::vector<float> values = zeros_and_ones<float>(self.n);
  Trial trial{queue, self};
  const auto input = trial.input(values);
  const auto sum = trial.output(std::vector{std::reduce(values.begin(), values.end())});
  return trial.run([&](bf::Queue& on) { bf::mpi::reduce(on, one_rank(), input, sum); },
                   {{"local", "", [&] { bf::reduce(queue, input, sum); }}});
}

Rows mpi_sort_case(bf::Queue& queue, const Case& self) {
  std::vector<u32> values = random_bits<u32>(self.n);
  Trial trial{queue, self};
  const auto input = trial.input(values);
  std::ranges::sort(values);
  const auto keys = trial.output(std::move(values));
  Workload work =
      trial.workload([&](bf::Queue& on) { bf::mpi::sort(on, one_rank(), keys); },
                     {{"local", "", [&] { bf::sort(queue, keys); }}}, keys.size_bytes() / 10 * 11);
  work.reset = [&] { bf::copy(queue, input, keys); };
  work.consumes_input = true;
  return measure(queue, self, work);
}

}  // namespace

const bf::mpi::Communicator& all_ranks() {
  static const RunningMpi mpi;
  static const bf::mpi::Communicator world{MPI_COMM_WORLD};
  return world;
}

std::vector<Case> mpi_cases() {
  std::vector<Case> cases;
  for (const std::size_t n : {1U << 16U, 1U << 24U}) {
    cases.push_back({"mpi_scan", n, mpi_scan_case});
    cases.push_back({"mpi_reduce", n, mpi_reduce_case});
    cases.push_back({"mpi_sort", n, mpi_sort_case});
  }
  return cases;
}

}  // namespace bench
