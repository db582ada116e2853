#include <exception>
#include <initializer_list>
#include <iostream>
#include <stdexcept>

#include "subcommands.hpp"

namespace cli {
namespace {

void add_subcommands(Command program) {
  // CMakeLists.txt lists the `add_` functions of the subcommands that this build has.
  for (const auto add : {BIFOLD_SUBCOMMAND_FUNCTIONS}) add(program);
}

}  // namespace
}  // namespace cli

int main(int count, char** arguments) try {
  const int status = cli::run_program(count, arguments, cli::add_subcommands);
  if (!std::cout.flush()) throw std::runtime_error{"cannot write the output"};
  return status;
} catch (const std::exception& error) {
  std::cerr << "bifold: " << error.what() << '\n';
  return 1;
}
