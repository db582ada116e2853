#include "algorithms/permute/program.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("gather and scatter compile") {
  PermuteVariant variant{
      .index = type_of<std::uint32_t>, .word_bytes = 4, .element_words = 3, .items = 4};
  check_compiles(variant.spec(), {"gather", "scatter", "claim", "resolve"});
  variant.is_short_scatter = true;
  check_compiles(variant.spec(), {"short_scatter"});
}

}  // namespace
}  // namespace bifold::detail
