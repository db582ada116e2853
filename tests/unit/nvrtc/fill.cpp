#include "hal/launch/fill.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("fills compile for every word size") {
  for (const std::size_t word : {1U, 2U, 4U, 8U, 16U})
    check_compiles(FillVariant{.word_bytes = word}.spec(), {"fill", "repeat"});
}

}  // namespace
}  // namespace bifold::detail
