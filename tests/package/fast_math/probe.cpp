// Names each way in which the flags that compiled this file depart from IEEE 754 or the usual ABI.
#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace {

float opaque(std::uint32_t bits) {
  const volatile std::uint32_t hidden = bits;
  bits = hidden;
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

enum Unsized { only };

}  // namespace

int main() {
  int departures = 0;
  const auto check = [&](bool holds, const char* departure) {
    if (holds) return;
    std::puts(departure);
    ++departures;
  };
  const float one = opaque(0x3f800000);
  const float near_one = opaque(0x3f800800);  // its square is 1 + 2^-11 + 2^-24
  check(__builtin_isnan(opaque(0x7fc00000)) != 0, "NaNs are ignored");
  check(bits_of(opaque(0x80000000) + 0.0F) == 0, "the signs of zeros are ignored");
  check(bits_of((one + 0x1p25F) - 0x1p25F) == 0, "sums are regrouped");
  check(bits_of((near_one * near_one) - opaque(0x3f801000)) == 0, "products are not rounded");
  check(bits_of(opaque(0x40a00000) / 3) == 0x3fd55555, "quotients become products");
  check(FLT_EVAL_METHOD == 0, "floats have excess precision");
  check(sizeof 0.1 == sizeof(double),
        "constants have single precision");  // NOLINT(bugprone-sizeof-*)
  check(sizeof(Unsized) == sizeof(int), "enumerations are short");
  return departures == 0 ? 0 : 1;
}
