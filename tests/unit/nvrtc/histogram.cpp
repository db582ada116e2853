#include "algorithms/histogram/program.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("histograms compile") {
  HistogramVariant variant{.value = type_of<std::uint8_t>,
                           .bound = type_of<std::uint64_t>,
                           .count_bytes = 4,
                           .privatized = true};
  check_compiles(variant.spec(), {"histogram"});
  variant.value = variant.bound = type_of<float>;
  variant.rule = BinRule::floats;
  check_compiles(variant.spec(), {"histogram"});
  variant.privatized = false;
  check_compiles(variant.spec(), {"histogram"});
}

}  // namespace
}  // namespace bifold::detail
