// Every rank runs every case, and checks the whole result. The first reports.

#include <exception>
#include <iostream>
#include <sstream>

#include "harness/run.hpp"
#include "spread.hpp"

const bifold::mpi::Communicator& conformance::world() {
  static const bf::mpi::Communicator all{MPI_COMM_WORLD};
  return all;
}

const bifold::Device& conformance::device() {
  static const bf::Device chosen = world().choose_device();
  return chosen;
}

namespace {

int run_on_this_rank(std::span<char*> arguments) try {
  conformance::Options options = conformance::parse_options(arguments);
  if (conformance::rank() != 0) options.digest.reset();
  // After a failed check, the ranks may no longer be making the same calls.
  options.for_doctest.push_back("--abort-after=1");
  if (conformance::ranks() == 1) {
    options.excluded.emplace_back("*[two ranks]*");
    std::cout << "skipping [two ranks]: there is only one\n";
  }
  return conformance::run(options);
} catch (const std::exception& error) {
  std::cout << "bifold-mpi-conformance: " << error.what() << '\n';
  return conformance::status_for(error);
}

}  // namespace

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  std::stringbuf held;
  std::streambuf* const terminal =
      conformance::rank() == 0 ? std::cout.rdbuf() : std::cout.rdbuf(&held);
  const int status = run_on_this_rank({arguments, static_cast<std::size_t>(count)});
  std::cout.rdbuf(terminal);
  if (status != 0 && status != conformance::skipped) {
    std::cout << held.str() << "rank " << conformance::rank() << " has failed\n" << std::flush;
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  MPI_Finalize();
  return status;
}
