#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace check {

/// A place in one of the user's files. Lines and columns count from 1, and columns count bytes.
struct Place {
  std::string path;
  std::size_t line = 1;
  std::size_t column = 1;

  friend auto operator<=>(const Place&, const Place&) = default;
};

struct Finding {
  Place place;
  std::string message;
  std::string rule;         ///< What the report shows in brackets, and a comment names to allow it.
  bool is_warning = false;  ///< A compiler's, rather than one of the checker's own.
};

/// The text does not build. No comment allows this.
inline constexpr std::string_view error_rule = "error";

/// The text builds, or means what it should, for only some devices.
inline constexpr std::string_view portability_rule = "portability";

/// Whether the two are one complaint, which different compilers or types may word differently.
inline bool is_repeat(const Finding& a, const Finding& b) {
  const bool is_by_line = a.rule == error_rule || a.rule == portability_rule;
  return a.rule == b.rule && a.place.path == b.place.path && a.place.line == b.place.line &&
         (is_by_line || a.place.column == b.place.column);
}

inline void add_once(std::vector<Finding>& findings, const Finding& finding) {
  if (std::ranges::none_of(findings, [&](const Finding& old) { return is_repeat(old, finding); }))
    findings.push_back(finding);
}

}  // namespace check
