#pragma once

// What a kernel's text does with its pointers, from which BIFOLD_CHECK chooses their guards. A
// pointer is followed by its name into local pointers, functions and macros. Nothing is expanded.

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "hal/compiler/translator/translate.hpp"

namespace bifold::detail {

/// The atomics that leave many values as they are.
enum class AtomicOperation { min, max, bit_and, bit_or };

struct PointerUse {
  enum class Sign { unknown, is_signed, is_unsigned };

  std::set<AtomicOperation> atomics;
  Sign sign = Sign::unknown;   ///< Of the integers that the atomics work on.
  bool may_be_tested = false;  ///< False only if the kernel cannot tell it from a null pointer.
};

struct PointerUses {
  /// Finds them for the writable spans of one kernel. `translation` is from `assemble`.
  PointerUses(const Translation& translation, std::string_view kernel);

  std::map<std::string, PointerUse, std::less<>> by_name;
  std::atomic<std::size_t> launches = 0;
};

}  // namespace bifold::detail
