#include "backends/opencl/narrow_groups.hpp"

#include <algorithm>
#include <array>

#include "hal/support/text.hpp"

namespace bifold::backend {
namespace {

// The group functions have barriers, and a macro may paste their names together. An include that
// is still in the text is one that only the compiler can find.
constexpr std::array<std::string_view, 14> signs_of_barriers{
    "barrier",         "group_sum",  "group_min", "group_max", "group_inclusive",
    "group_exclusive", "group_#",    "group_ ",   "group_,",   "group_)",
    "group_events",    "sub_group_", "#include",  "# include"};

bool is_comment(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return line.starts_with("//") && line.find("*/") == std::string_view::npos;
}

}  // namespace

bool may_have_barriers(std::string_view text) {
  const std::size_t end_of_preludes = text.find("\nBF_BEGIN_CHECKS\n");
  if (end_of_preludes == std::string_view::npos) return true;
  for (text.remove_prefix(end_of_preludes); !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const auto is_in_line = [&](std::string_view sign) {
      return line.find(sign) != std::string_view::npos;
    };
    if (!is_comment(line) && std::ranges::any_of(signs_of_barriers, is_in_line)) return true;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return false;
}

NarrowAxis narrow_axis(const Quirks& quirks, bool has_barriers, const Range::Extent& group) {
  if (!quirks.repeats_in_narrow_groups || group[0] != 1) return std::nullopt;
  if (group[1] != 1) return 1;
  if (group[2] != 1) return 2;
  return quirks.repeats_in_groups_of_one && has_barriers ? NarrowAxis{0} : std::nullopt;
}

std::string narrow_flags(const Quirks& quirks, bool has_barriers, NarrowAxis axis) {
  if (axis == 0) return " -DBF_GUARDS_KERNELS -DBF_DROPS_BARRIERS";
  // A guard would make each barrier one that may be skipped, which PoCL compiles badly.
  std::string flags =
      quirks.repeats_in_groups_of_one && !has_barriers ? " -DBF_GUARDS_KERNELS" : "";
  if (axis) flags += detail::cat(" -DBF_SWAPPED_AXIS=", *axis);
  return flags;
}

}  // namespace bifold::backend
