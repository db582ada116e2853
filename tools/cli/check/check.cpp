#include "subcommands.hpp"

namespace cli {

// The work is in a program of its own. Linked into this one, libclang would slow the start of every
// subcommand, and put a second LLVM beside an OpenCL driver's.
void add_check(Command program) {
  program.add_program("check", "Check that kernels are portable and reproducible, with no device",
                      BIFOLD_CHECK_PROGRAM);
}

}  // namespace cli
