// Inverses, eigenvalues, the SVD and the polar decomposition. Each is checked by multiplying its
// factors in long double. Orthogonal factors and a small residual imply accurate values (Weyl).
#include "linalg.hpp"

namespace conformance::linalg {
namespace {

TEST_SUITE_BEGIN("primitives/linalg");

// The documented bound, in epsilons.
constexpr Wide decomposition_bound = 12;

Wides drawn_rotation(Generator& generator, std::size_t n) {
  Wides whole = diagonal(Wides(n, 1));
  for (std::size_t p = 0; p < n; ++p) {
    const std::size_t q = (p + 1) % n;
    const Wide t = fraction_from<f64>(generator);
    Wides turn = diagonal(Wides(n, 1));
    turn[(p * n) + p] = turn[(q * n) + q] = (1 - (t * t)) / (1 + (t * t));
    turn[(p * n) + q] = 2 * t / (1 + (t * t));
    turn[(q * n) + p] = -turn[(p * n) + q];
    whole = product(whole, turn);
  }
  return whole;
}

/// With entries up to about 1, and often singular, reflecting or with repeated values.
template <class T>
Wides drawn_matrix(Generator& generator, std::size_t n) {
  const u32 kind = generator.below(6);
  const auto entries = [&](const auto& draw) {
    return tabulated(n * n, [&](std::size_t) -> Wide { return draw(); });
  };
  const auto graded = [&] {
    const Wide fraction = fraction_from<T>(generator);
    return std::ldexp(fraction,
                      -static_cast<int>(generator.below(3 * std::numeric_limits<T>::digits)));
  };
  if (kind == 0) return entries([&] { return fraction_from<T>(generator); });
  if (kind == 1) return entries([&] { return generator.one_of({0, 0, 1, -1}); });
  if (kind == 2) return entries(graded);
  const Wides values = tabulated(n, [&](std::size_t) {
    return generator.one_of<Wide>({0, 1, 1, -1, 1 + (4 * epsilon<T>), 0.5, graded()});
  });
  if (kind == 3) return diagonal(values);
  const Wides left = drawn_rotation(generator, n);
  return product(product(left, diagonal(values)),
                 kind == 4 ? transposed(left) : drawn_rotation(generator, n));
}

/// The first is zero, and the last two are not finite. Some are scaled to the ends of the range.
template <class T, int N>
std::vector<bf::Matrix<T, N>> drawn_matrices() {
  using Limits = std::numeric_limits<T>;
  Generator generator{N};
  const std::size_t count = std::max<std::size_t>(3000, 100 * rounds());
  std::vector<bf::Matrix<T, N>> matrices(std::min(max_size(), count) + 3);
  for (bf::Matrix<T, N>& a : std::span{matrices}.subspan(1)) {
    const int power = generator.one_of({0, 0, 0, 40, -40, Limits::max_exponent - 3,
                                        Limits::min_exponent, Limits::min_exponent - 15});
    const Wides entries = drawn_matrix<T>(generator, N);
    for (std::size_t at = 0; at < entries.size(); ++at)
      a.m[at / N][at % N] = static_cast<T>(std::ldexp(entries[at], power));
  }
  matrices.rbegin()[0].m[0][1] = Limits::quiet_NaN();
  matrices.rbegin()[1].m[1][1] = Limits::infinity();
  return matrices;
}

template <class T, int N>
struct Factors {
  bf::Svd<T, N> svd;
  bf::SymmetricEigen<T, N> eigen;
  bf::Polar<T, N> polar;
  bf::Matrix<T, N> inverse;

  /// The vectors come last.
  [[nodiscard]] std::vector<std::vector<T>> parts() const {
    return {numbers_in<T>(svd.u),         numbers_in<T>(svd.v),
            numbers_in<T>(eigen.vectors), numbers_in<T>(polar.rotation),
            numbers_in<T>(polar.stretch), numbers_in<T>(inverse),
            numbers_in<T>(svd.sigma, N),  numbers_in<T>(eigen.values, N)};
  }
};

template <class T, int N>
std::vector<Factors<T, N>> factors_on_device(const std::vector<bf::Matrix<T, N>>& matrices) {
  const bf::Program program =
      program_in<T>("#define SIZED(name) OF(name##" + std::to_string(N) + R"()
    typedef SIZED(mat) M;
    typedef struct { SIZED(svd) svd; SIZED(eigen) eigen; SIZED(polar) polar; M inverse; } Factors;
    KERNEL void factor(GLOBAL const M* a, GLOBAL Factors* out, u64 n) {
      const u64 i = global_id(0);
      if (i >= n) return;
      out[i].svd = svd(a[i]);
      out[i].eigen = symmetric_eigen(a[i]);
      out[i].polar = polar(a[i]);
      out[i].inverse = inverse(a[i]);
    })");
  bf::Queue queue{device()};
  bf::Buffer<Factors<T, N>> out{queue, matrices.size()};
  program.kernel<bf::Span<const bf::Matrix<T, N>>, bf::Span<Factors<T, N>>, u64>("factor")(
      queue, matrices.size(), bf::to_device(queue, matrices).span(), out, matrices.size());
  return bf::to_host(queue, out);
}

/// The largest errors so far, in epsilons, and the number of results of the wrong form.
struct Errors {
  Wide rotations = 0, svd = 0, eigen = 0, polar = 0, inverse = 0;
  std::size_t malformed = 0;
};

template <class T>
void note_errors(Errors& errors, const Wides& a, const std::vector<std::vector<T>>& parts) {
  const auto part = [&](std::size_t k) { return converted<Wide>(parts[k]); };
  const Wides u = part(0), v = part(1), vectors = part(2), rotation = part(3), stretch = part(4);
  const Wides inverse = part(5), sigma = part(6), values = part(7);
  const std::size_t n = rows_of(a);
  const Wides identity = diagonal(Wides(n, 1));
  const auto note = [](Wide& worst, const Wides& got, const Wides& wanted, Wide size) {
    // Results among the denormals are rounded more coarsely.
    const Wide unit = epsilon<T> * std::max<Wide>(size, std::numeric_limits<T>::min());
    worst = std::max(worst, gap_between(got, wanted) / unit);
  };
  const auto similar = [](const Wides& left, const Wides& middle, const Wides& right) {
    return product(product(left, diagonal(middle)), transposed(right));
  };
  const auto size_of = [](const Wides& m) {
    return std::sqrt(std::inner_product(m.begin(), m.end(), m.begin(), Wide{0}));
  };

  for (const Wides* each : {&u, &v, &vectors, &rotation}) {
    note(errors.rotations, product(transposed(*each), *each), identity, 1);
    errors.malformed += determinant_of(*each) > 0 ? 0U : 1U;
  }
  note(errors.svd, similar(u, sigma, v), a, size_of(a));
  note(errors.polar, product(rotation, stretch), a, size_of(a));
  note(errors.polar, stretch, similar(v, sigma, v), size_of(a));
  const Wides symmetric =
      tabulated(a.size(), [&](std::size_t at) { return a[std::min(at, (at % n * n) + (at / n))]; });
  note(errors.eigen, similar(vectors, values, vectors), symmetric, size_of(symmetric));
  const bool ordered = sigma[0] >= sigma[n - 2] && sigma[n - 2] >= std::abs(sigma[n - 1]) &&
                       std::ranges::is_sorted(values);
  errors.malformed += ordered && stretch == transposed(stretch) ? 0U : 1U;

  // Only where the inverse exists, and is well within the range.
  const Wide least = std::abs(sigma[n - 1]);
  if (least > 100 * epsilon<T> * sigma[0] && least > std::numeric_limits<T>::min() &&
      sigma[0] * std::numeric_limits<T>::min() < epsilon<T>)
    note(errors.inverse, product(a, inverse), identity, size_of(a) / least);
}

template <class T, int N>
void check_decompositions() {
  CAPTURE(N);
  const std::vector<bf::Matrix<T, N>> matrices = drawn_matrices<T, N>();
  const std::vector<Factors<T, N>> factors = factors_on_device(matrices);
  std::vector<T> got;
  std::vector<T> host;
  Errors errors;
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    const bf::Matrix<T, N>& a = matrices[i];
    std::vector<std::vector<T>> parts = factors[i].parts();
    for (const auto& part : parts) got.insert(got.end(), part.begin(), part.end());
    for (const auto& part : Factors<T, N>{svd(a), symmetric_eigen(a), polar(a), inverse(a)}.parts())
      host.insert(host.end(), part.begin(), part.end());
    if (i + 2 < matrices.size()) {
      note_errors(errors, converted<Wide>(numbers_in<T>(a)), parts);
      continue;
    }
    parts.erase(parts.begin() + 5);  // the inverse
    for (const auto& part : parts)
      CHECK(std::ranges::all_of(part, [](T x) { return std::isnan(x); }));
  }
  check_result(got, host);
  CHECK(errors.malformed == 0);
  CHECK(errors.rotations <= decomposition_bound);
  CHECK(errors.svd <= decomposition_bound);
  CHECK(errors.eigen <= decomposition_bound);
  CHECK(errors.polar <= decomposition_bound);
  CHECK(errors.inverse <= decomposition_bound);
}

TEST_CASE_TEMPLATE("linalg: any finite matrix has accurate factors, with the host's bits [strict]",
                   T, f32, f64) {
  check_decompositions<T, 2>();
  check_decompositions<T, 3>();
}

TEST_CASE("linalg: a reflection shows in the least singular value") {
  const bf::mat3f mirror = from_diagonal(bf::vec3f{2, -3, 1});
  CHECK(svd(mirror).sigma == bf::vec3f{3, 2, -1});
  CHECK(symmetric_eigen(mirror).values == bf::vec3f{-3, 1, 2});
  CHECK(polar(mirror).rotation == from_diagonal(bf::vec3f{1, -1, -1}));
  CHECK(polar(bf::mat3f{}).rotation == bf::identity_mat3f());
}

TEST_CASE("linalg: an inverse does not need its determinant to be in range") {
  const bf::vec3f tiny{0x1p-100F, 0x1p-60F, 0x1p-20F};
  CHECK(inverse(from_diagonal(tiny)) == from_diagonal(1 / tiny));
  CHECK(inverse(from_diagonal(1 / tiny)) == from_diagonal(tiny));
}

TEST_SUITE_END();

}  // namespace
}  // namespace conformance::linalg
