#pragma once

// Matrices in long double, with none of the library's code.

#include <bifold/linalg.hpp>

#include "harness/generator.hpp"
#include "harness/reference.hpp"

namespace conformance::linalg {

using Wide = long double;
using Wides = std::vector<Wide>;  // a vector, or a square matrix row by row

template <class T>
inline constexpr Wide epsilon = std::numeric_limits<T>::epsilon();

/// The first `count` numbers of a value: all but a vector's padding.
template <class T, class Value>
std::vector<T> numbers_in(const Value& value, std::size_t count = sizeof(Value) / sizeof(T)) {
  std::vector<T> numbers(count);
  std::memcpy(numbers.data(), &value, count * sizeof(T));
  return numbers;
}

/// From -1 to 1, with all of a T's digits in use.
template <class T>
T fraction_from(Generator& generator) {
  return static_cast<T>(static_cast<i64>(generator.bits())) / T{0x1p63};
}

inline std::size_t rows_of(const Wides& a) { return a.size() == 4 ? 2 : 3; }

inline Wides transposed(const Wides& a) {
  const std::size_t n = rows_of(a);
  return tabulated(a.size(), [&](std::size_t at) { return a[(at % n * n) + (at / n)]; });
}

/// `b` is a matrix or a vector.
inline Wides product(const Wides& a, const Wides& b) {
  const std::size_t n = rows_of(a);
  const std::size_t columns = b.size() / n;
  return tabulated(b.size(), [&](std::size_t at) {
    Wide sum = 0;
    for (std::size_t k = 0; k < n; ++k)
      sum += a[(at / columns * n) + k] * b[(k * columns) + (at % columns)];
    return sum;
  });
}

inline Wides diagonal(const Wides& v) {
  Wides made(v.size() * v.size());
  for (std::size_t i = 0; i < v.size(); ++i) made[i * (v.size() + 1)] = v[i];
  return made;
}

inline Wide determinant_of(const Wides& a) {
  if (a.size() == 4) return (a[0] * a[3]) - (a[1] * a[2]);
  return (a[0] * a[4] * a[8]) + (a[1] * a[5] * a[6]) + (a[2] * a[3] * a[7]) - (a[2] * a[4] * a[6]) -
         (a[1] * a[3] * a[8]) - (a[0] * a[5] * a[7]);
}

/// The largest difference between entries, or infinity if one is NaN.
inline Wide gap_between(const Wides& a, const Wides& b) {
  Wide largest = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    const Wide gap = std::abs(a[k] - b.at(k));
    largest = std::isnan(gap) ? std::numeric_limits<Wide>::infinity() : std::max(largest, gap);
  }
  return largest;
}

/// `text` after <bifold/linalg.kernel>, with R for T, and with types such as V3 and M2.
template <class T>
bf::Program program_in(const std::string& text) {
  const std::string letter = std::same_as<T, f32> ? "f" : "d";
  std::string head = "#include <bifold/linalg.kernel>\n#define R " + name_of<T>() + "\n";
  head += "#define OF(name) name##" + letter + "\n";
  head += "typedef OF(vec2) V2; typedef OF(vec3) V3; typedef OF(vec4) V4;\n";
  head += "typedef OF(mat2) M2; typedef OF(mat3) M3; typedef OF(quat) Q;\n";
  return bf::Program{device(), {"linalg", head + text}};
}

}  // namespace conformance::linalg
