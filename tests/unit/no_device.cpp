#include <bifold/bifold.hpp>

#include <doctest/doctest.h>

#include <cstdlib>

namespace bifold {
namespace {

// No other case here looks for devices, so it is not too late to hide them.
TEST_CASE("with no device a mirrored vector sorts and scans on the host") {
  // NOLINTBEGIN(concurrency-mt-unsafe)
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  setenv("OCL_ICD_VENDORS", "/dev/null/absent", 1);
  unsetenv("OCL_ICD_FILENAMES");
  // NOLINTEND(concurrency-mt-unsafe)
  REQUIRE_FALSE(available_device());

  std::optional<Queue> queue;
  MirroredVector<float> vector(100'000, 1.0F);
  vector.resize(100'001, -1.0F);
  CHECK_FALSE(vector.device());
  CHECK(sort(Site::either(queue), vector) == Side::host);
  CHECK(inclusive_scan(Site::either(queue), vector, vector) == Side::host);
  CHECK_EQ(vector.read_host().front(), -1.0F);
  CHECK_EQ(vector.read_host().back(), 99'999.0F);
}

}  // namespace
}  // namespace bifold
