#include "algorithms/image/programs.hpp"
#include "compile.hpp"

namespace bifold::detail {
namespace {

TEST_CASE("the kernels for images compile") {
  check_compiles(NoiseVariant{.sample_bytes = 2, .channels = 4}.spec(), {"add_noise"});
  check_compiles(PixelKeysVariant::spec(), {"pixel_keys"});
  check_compiles(PixelMovesVariant::spec(), {"copy_pixels", "reorder_pixels"});
}

}  // namespace
}  // namespace bifold::detail
