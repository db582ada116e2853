#include "algorithms/random/program.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the kernel for random numbers compiles") {
  check_compiles(RandomVariant{.distribution = Distribution::normal}.spec(), {"fill_random"});
}

}  // namespace
}  // namespace bifold::detail
