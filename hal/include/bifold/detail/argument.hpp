#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/detail/type.hpp>
#include <bifold/range.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

namespace bifold::detail {

struct KernelState;

enum class Passing { value, span, const_span, local, fault, length, view };

/// One parameter of a kernel, as the host or the kernel's text declares it.
struct Parameter {
  Passing passing = Passing::value;
  Type type;
  std::string_view view = {};  ///< The name of a view's type.
};

struct LocalArgument {
  std::size_t count = 0;
  std::size_t element_size = 1;
};

struct FaultArgument {
  std::string_view message;
  std::string_view call = {};  ///< What the fault is reported under, if not the kernel.
  bool possible = true;        ///< If false, the kernel must not raise it, and it costs nothing.
};

struct LengthArgument {
  std::size_t capacity = 0;
  Region count = {};  ///< Empty if the length is the capacity.
  std::string_view call = {};

  [[nodiscard]] bool is_counted() const noexcept { return count.count != 0; }
};

/// What stands behind a parameter of an opaque type.
struct ViewArgument {
  Region memory;
  std::uint64_t shape = 0;
};

/// The same for a type that kernels write through, and which checks its own bounds.
struct CheckedViewArgument {
  struct Faults {
    std::string_view bad_index;
    std::string_view bad_value;  ///< Empty if there can be none.
  };

  ViewArgument view;
  std::uint64_t limit = 0;
  const Faults* faults = nullptr;
};

/// An integer that its parameter cannot hold.
struct OutOfRange {
  bool negative = false;
  std::uint64_t magnitude = 0;
  Type type;
};

/// One argument of a launch. It refers to the caller's objects.
using Argument = std::variant<std::span<const std::byte>, Region, LocalArgument, FaultArgument,
                              LengthArgument, ViewArgument, CheckedViewArgument, OutOfRange>;

/// The argument for an integer parameter: any integer, but no floating-point number.
template <std::integral T>
class Integer {
 public:
  template <std::convertible_to<T> From>
    requires(!std::floating_point<From>)
  Integer(const From& from) : value_{static_cast<T>(from)} {
    if constexpr (std::integral<From>) {
      const bool negative = from < From{};
      const auto bits = static_cast<std::uint64_t>(+from);
      if (negative != (value_ < T{}) || bits != static_cast<std::uint64_t>(+value_)) {
        misfit_ = OutOfRange{negative, negative ? 0 - bits : bits, type_of<T>};
      }
    }
  }

  [[nodiscard]] Argument erased() const { return misfit_ ? Argument{*misfit_} : bytes_of(value_); }

 private:
  T value_;
  std::optional<OutOfRange> misfit_;
};

BIFOLD_API void launch(Queue& queue, const KernelState& kernel, const Range& range,
                       std::span<const Argument> arguments);
BIFOLD_API std::size_t max_group_size(const KernelState& kernel) noexcept;

}  // namespace bifold::detail
