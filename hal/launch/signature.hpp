#pragma once

// Checks the C++ signature of one of the library's kernels against the kernel's text.
//
// A user's kernel is checked by running a kernel that describes it, since only the compiler can see
// through the user's typedefs. The library spells its own parameters plainly, so comparing names is
// enough, and costs neither a compile nor a launch.

#include <bifold/kernel.hpp>
#include <bifold/program.hpp>

#include <array>
#include <span>
#include <string_view>
#include <type_traits>

#include "hal/compiler/translator/translate.hpp"

namespace bifold::detail {

/// What kernels call a struct. Specialise it for each struct that a kernel of the library takes.
template <class T>
inline constexpr std::string_view dialect_name{};
template <class T>
inline constexpr std::string_view dialect_name<Span<T>> = dialect_name<std::remove_const_t<T>>;

struct HostParameter {
  Parameter parameter;
  std::string_view struct_name;  ///< Of the value or the elements, if they are structs.
};

template <class... Args>
inline constexpr std::array<HostParameter, sizeof...(Args)> signature_for{
    HostParameter{ArgumentTraits<Args>::parameter, dialect_name<Args>}...};

/// Throws BuildError unless the parameters agree in number, in how each is passed, and in the names
/// of their types. A declared type may be one of the `defines`, and then stands for its value.
void check_signature(const Declaration& kernel, std::span<const Define> defines,
                     std::span<const HostParameter> signature);

}  // namespace bifold::detail
