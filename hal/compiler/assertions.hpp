#pragma once

// Makes ASSERT live. OpenCL C 1.2 has no global variables, so a kernel that may reach an ASSERT
// gets one more Fault, and hands it down to its helpers in a hidden first parameter.

#include <bifold/error.hpp>
#include <bifold/range.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

/// The assertions of one program.
struct Assertions {
  std::vector<std::string> places;             ///< Each as `file:line: ASSERT(condition)`.
  std::set<std::string, std::less<>> kernels;  ///< The symbols of those that take the Fault, last.

  /// What the index of that Fault means, in a launch of `items` that was rounded up to `launched`.
  [[nodiscard]] KernelFault fault(const std::string& kernel, std::uint64_t index,
                                  const Range::Extent& items, const Range::Extent& launched) const;
};

struct AssertingText {
  std::string text;
  Assertions assertions;
};

/// `text` is from `assemble`. Nothing if it has no ASSERT of <bifold/debug.kernel>. Lines keep
/// their numbers.
///
/// Few macros are expanded, so the result does not compile if one hides a call of a helper, as by
/// pasting its name together. Without `through_helpers` it always does, but a failure in a helper
/// is only printed. So is one in a helper whose definition a macro hides.
std::optional<AssertingText> with_live_assertions(std::string_view text, bool through_helpers);

}  // namespace bifold::detail
