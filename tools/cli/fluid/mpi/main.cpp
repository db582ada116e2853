// `bifold fluid` on the ranks of an MPI job. Only the first rank prints.

#include <bifold/mpi.hpp>
#include <bifold/mpi_fluid.hpp>

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>

#include "fluid/fluid.hpp"

namespace cli {
namespace {

class MpiRanks final : public Ranks {
 public:
  [[nodiscard]] std::size_t rank() const override {
    return static_cast<std::size_t>(world_.rank());
  }
  [[nodiscard]] std::size_t size() const override {
    return static_cast<std::size_t>(world_.size());
  }
  [[nodiscard]] bifold::Device device() const override { return world_.choose_device(); }

  void together(const std::function<void()>& work) const override { world_.together(work); }

  [[nodiscard]] std::string from_first(std::string text) const override {
    // A rank that has failed would never join the broadcast.
    together([] {});
    int length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
    text.resize(static_cast<std::size_t>(length));
    MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
    return text;
  }

  [[nodiscard]] bifold::Fluid start(bifold::Queue& queue, const bifold::FluidStart& part,
                                    float spacing,
                                    const bifold::FluidOptions& options) const override {
    return bifold::mpi::Fluid{queue, world_, part, spacing, options};
  }

  [[nodiscard]] bifold::Fluid load(bifold::Queue& queue,
                                   const std::filesystem::path& path) const override {
    return bifold::mpi::Fluid::load(queue, world_, path);
  }

 private:
  bifold::mpi::Communicator world_{MPI_COMM_WORLD};
};

int run_on_ranks(int count, char** arguments) try {
  const MpiRanks ranks;
  const Launch launch = launch_in_environment();
  if (!ranks.is_first() || launch.rank != 0) {
    for (std::ostream* const stream : {&std::cout, &std::cerr, &std::clog})
      stream->setstate(std::ios::failbit);
  }
  if (ranks.size() < launch.size) {
    if (launch.rank != 0) return 0;  // A failure here could end the first before it has spoken.
    throw std::runtime_error{std::to_string(launch.size) +
                             " copies were started, but they are not one MPI job. "
                             "Use the launcher of the MPI that bifold was built with"};
  }
  std::string line;
  for (int i = 1; i < count; ++i) line.append(arguments[i]).push_back('\0');
  ranks.together([&] {
    if (ranks.from_first(line) != line)
      throw std::runtime_error{"all ranks must have the same arguments"};
  });
  const int status = run_program("bifold fluid", fluid_help, count, arguments,
                                 [&](Command command) { describe_fluid(command, ranks); });
  if (ranks.is_first() && !std::cout.flush()) throw std::runtime_error{"cannot write the output"};
  return status;
} catch (const std::exception& error) {
  std::cerr << "bifold: " + std::string{error.what()} + '\n';
  return 1;
}

}  // namespace
}  // namespace cli

int main(int count, char** arguments) {
  // The drivers have threads of their own.
  int provided = 0;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &provided);
  const int status = cli::run_on_ranks(count, arguments);
  MPI_Finalize();
  return status;
}
