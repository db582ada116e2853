#pragma once

#include <bifold/error.hpp>

#include <cstdio>

namespace bifold::detail {

/// Writes to standard error what no call is left to throw.
inline void report_unthrown(const Error& error) noexcept {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): in one piece, and with no allocation
  std::fprintf(stderr, "bifold: no call waited for this error: %s\n", error.what());
}

}  // namespace bifold::detail
