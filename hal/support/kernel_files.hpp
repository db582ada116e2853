#pragma once

// The library's kernel files, which cmake/kernel-files.cmake embeds.

#include <bifold/source.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace bifold::detail {

/// All of them, each named by its path from the project's root, in the order of those names.
std::span<const Source> kernel_files() noexcept;

/// Those that any text in the dialect can include, named as in `#include <bifold/math.kernel>`.
std::span<const Source> dialect_includes() noexcept;

/// Throws BuildError if there is none at that path.
const Source& kernel_file(std::string_view path);

/// Every file that `file` reaches through a line such as `#include
/// "hal/scan/combining_order.kernel"`.
std::vector<Source> included_by(const Source& file);

}  // namespace bifold::detail
