#pragma once

#include <bifold/detail/export.hpp>
#include <bifold/detail/region.hpp>
#include <bifold/detail/type.hpp>
#include <bifold/range.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <variant>

namespace bifold::detail {

struct KernelState;

enum class Passing { value, span, const_span, local, fault };

/// One parameter of a kernel, as the host or the kernel's text declares it.
struct Parameter {
  Passing passing = Passing::value;
  Type type;
};

struct LocalArgument {
  std::size_t count = 0;
  std::size_t element_size = 1;
};

struct FaultArgument {
  std::string_view message;
};

/// One argument of a launch. It refers to the caller's objects.
using Argument = std::variant<std::span<const std::byte>, Region, LocalArgument, FaultArgument>;

BIFOLD_API void launch(Queue& queue, const KernelState& kernel, const Range& range,
                       std::span<const Argument> arguments);
BIFOLD_API std::size_t max_group_size(const KernelState& kernel) noexcept;

}  // namespace bifold::detail
