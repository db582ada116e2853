#include <bifold/host.hpp>

#include <array>
#include <bit>
#include <cstdint>

#include "algorithms/host/elements.hpp"
#include "hal/support/arithmetic.hpp"

namespace bifold::detail {
namespace {

template <class T>
bool comes_before(T a, T b) {
  if constexpr (std::floating_point<T>) return !is_nan(a) && !(a >= b);
  return a < b;
}

/// The running prefix, for operators whose result does not depend on the grouping.
template <class T, Op Operator>
class Running {
 public:
  explicit Running(T seed) : prefix_{seed} {}

  T take(T next) {
    if constexpr (Operator == Op::min)
      return prefix_ = comes_before(next, prefix_) ? next : prefix_;
    if constexpr (Operator == Op::max)
      return prefix_ = comes_before(prefix_, next) ? next : prefix_;
    return prefix_ += next;
  }

 private:
  T prefix_;
};

/// Sums in the order of combining_order.kernel. It has a block for each set bit of the count,
/// largest first.
template <class T>
class TreeSum {
 public:
  explicit TreeSum(T seed) : before_{seed} {}

  T take(T next) {
    for (int carries = std::countr_zero(++count_); carries != 0; --carries)
      next = totals_[--blocks_] + next;
    totals_[blocks_] = next;
    before_[blocks_ + 1] = before_[blocks_] + next;
    return before_[++blocks_];
  }

 private:
  std::array<T, 65> before_;
  std::array<T, 64> totals_{};
  std::size_t blocks_ = 0;
  std::uint64_t count_ = 0;
};

struct HostScan {
  const Fold& fold;
  bool inclusive;
  std::span<const std::byte> input;
  std::byte* output;

  template <class T, class Prefix>
  [[nodiscard]] Bytes run() const {
    Prefix prefix{load_element<T>(fold.seed.data(), 0)};
    auto last = load_element<T>(fold.empty.data(), 0);
    for (std::size_t i = 0; i < input.size() / sizeof(T); ++i) {
      const T next = prefix.take(load_element<T>(input.data(), i));
      if (output != nullptr) store_element(output, i, inclusive ? next : last);
      last = next;
    }
    return copy_of_bytes(last);
  }

  template <class T>
  [[nodiscard]] Bytes as() const {
    if (fold.op == Op::min) return run<T, Running<T, Op::min>>();
    if (fold.op == Op::max) return run<T, Running<T, Op::max>>();
    if constexpr (std::floating_point<T>) {
      return run<T, TreeSum<T>>();
    } else {
      using Wrapping = std::make_unsigned_t<T>;
      return run<Wrapping, Running<Wrapping, Op::sum>>();
    }
  }
};

}  // namespace

Bytes host_scan(const Fold& fold, bool inclusive, std::span<const std::byte> input,
                const std::optional<std::span<std::byte>>& output) {
  const std::string_view scan_name = inclusive ? "inclusive_scan" : "exclusive_scan";
  const Checks check{output ? scan_name : "reduce"};
  check.supported(fold);
  if (output) {
    check.scan_spans(named_on_host("the input", input, fold.type.size),
                     named_on_host("the output", *output, fold.type.size), std::nullopt);
  }

  const HostScan job{fold, inclusive, input, output ? output->data() : nullptr};
  const bool wide = fold.type.size == 8;
  if (fold.type.kind == Kind::signed_integer)
    return wide ? job.as<std::int64_t>() : job.as<std::int32_t>();
  if (fold.type.kind == Kind::unsigned_integer)
    return wide ? job.as<std::uint64_t>() : job.as<std::uint32_t>();
  return in_default_arithmetic([&] { return wide ? job.as<double>() : job.as<float>(); });
}

}  // namespace bifold::detail
