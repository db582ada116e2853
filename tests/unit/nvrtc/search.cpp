#include "algorithms/search/program.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the search through pivots compiles") {
  check_compiles(SearchVariant{.key = type_of<float>, .index_bytes = 4, .pivots = 8192}.spec(),
                 {"search"});
}

}  // namespace
}  // namespace bifold::detail
