#pragma once

// What `bifold check` needs of the kernel compiler. None of it takes a device, and all of it gives
// the same results in a build for either backend.

#include <bifold/detail/export.hpp>
#include <bifold/program.hpp>
#include <bifold/source.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace bifold::detail {

enum class Compiler { opencl, cuda };

/// A kind of device. Each has doubles and 64-bit atomics.
struct CompilerTarget {
  Compiler compiler = Compiler::opencl;
  bool has_subgroups = false;  ///< And the device fence.
};

/// The whole text that the target's compiler would get, but with that compiler's warnings left on.
/// `describes` adds the kernels that report each kernel's parameter types, as a Program does.
/// Throws what a Program does before it calls the compiler.
BIFOLD_API std::string text_for(const CompilerTarget& target, const Source& source,
                                const ProgramOptions& options, bool describes);

/// The names in a file's `#include` lines, whatever conditions they stand under.
BIFOLD_API std::vector<std::string> included_names(std::string_view text);

/// What a compiler's messages call the Source of this name.
BIFOLD_API std::string name_in_messages(std::string_view name);

/// A compiler's message, with the names that the translator has changed put back.
BIFOLD_API std::string reworded_message(std::string_view message);

}  // namespace bifold::detail
