#pragma once

// Bifold's own points, vectors and matrices in a fused program. To the scans, their sum is like a
// user's operator on a struct.

#include <bifold/dialect_name.hpp>

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace bifold::detail {

/// The text that declares those of `elements` which are Bifold's to declare, and the functions on
/// them. `wanted` has the names that are used but not declared. Empty if nothing needs it.
std::string linalg_declarations(std::span<const Element> elements,
                                const std::set<std::string, std::less<>>& wanted,
                                std::string_view definitions);

/// The body of a function that returns the sum of its parameters `a` and `b`.
std::string adding_components(const Components& components);

}  // namespace bifold::detail
