#include <stdexcept>

#include "fluid.hpp"
#include "subcommands.hpp"

namespace cli {

void add_fluid(Command program) {
  static const Ranks alone;
  if (launch_in_environment().size == 1)
    return describe_fluid(program.add_subcommand("fluid", fluid_help), alone);
#ifdef BIFOLD_FLUID_MPI_PROGRAM
  program.add_program("fluid", fluid_help, BIFOLD_FLUID_MPI_PROGRAM);
#else
  program.add_subcommand("fluid", fluid_help).allow_any_arguments().on_run([] {
    // The others end well, or the launcher could end the first before it has spoken.
    if (launch_in_environment().rank != 0) return;
    throw std::runtime_error{
        "this build has no MPI, so each copy would run the whole fluid. Start "
        "just one, or install libopenmpi-dev and build bifold again"};
  });
#endif
}

}  // namespace cli
