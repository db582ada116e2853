#pragma once

// The tuning of the scans and reductions by key for NVIDIA GPUs, found on an H100.

#include <cstddef>

#include "algorithms/segmented/scan_tuning.hpp"
#include "algorithms/select/tuning.hpp"

namespace bifold::detail::by_key_tuning {

inline constexpr select_tuning::TileBudget single_pass{
    .threads = 256, .max_rows = 21, .resident = 4};

inline constexpr std::size_t few_runs_threads = 1024;

/// The kernel for few runs does not divide long runs into chunks.
inline constexpr std::size_t few_runs_max_elements = segmented_scan_tuning::unchunked_up_to;

}  // namespace bifold::detail::by_key_tuning
