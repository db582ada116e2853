#pragma once

#include <string>
#include <string_view>

namespace bifold::detail {

/// Rewrites what OpenCL C and CUDA C++ both accept but read differently, so that it has CUDA's
/// meaning on either. Lines keep their numbers, and all but the last two changes keep columns too.
///
/// - `long long` and the suffix `LL` become `long` and `L`. OpenCL C gives them 128 bits.
/// - `long double` and its literals become `double`. Some OpenCL drivers make them wider.
/// - The trigraph for a backslash is broken up. In OpenCL C it would continue a comment.
/// - A decimal literal from 2^63 on gets a `U`. OpenCL C would take it for a `long long`.
/// - `LOCAL` before a pointer's type becomes `LOCAL_PTR`. CUDA would share the pointer itself.
std::string with_portable_spelling(std::string_view text);

}  // namespace bifold::detail
