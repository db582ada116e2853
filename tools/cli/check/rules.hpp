#pragma once

// What no compiler reports, and so is sought in the syntax tree of the user's files.

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "finding.hpp"
#include "unit.hpp"

namespace check {

/// Gathers the findings about one unit. It passes over what the user has not written.
class Report {
 public:
  explicit Report(const Unit& unit) : unit_{&unit} {}

  void add(const Node& node, std::string_view rule, std::string message) {
    if (const std::optional<Place> place = unit_->place_of(node))
      findings_.push_back({*place, std::move(message), std::string{rule}});
  }

  [[nodiscard]] const Unit& unit() const noexcept { return *unit_; }
  [[nodiscard]] const std::vector<Finding>& findings() const noexcept { return findings_; }

 private:
  const Unit* unit_;
  std::vector<Finding> findings_;
};

/// The rules under "Staying portable" in docs/dialect.md. What the unit's real compiler would
/// refuse falls under `error_rule`.
void check_portability(Report& report);

/// The rules under "Your own kernels" in docs/promises.md.
void check_same_bits(Report& report);

/// The part of those that is about atomics, within one declaration.
void check_atomics(Report& report, const Node& declaration);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// A name in quotes, as the user has written it.
inline std::string quoted_name(const Node& node) {
  return '\'' + bifold::detail::reworded_message(node.name()) + '\'';
}

}  // namespace check
