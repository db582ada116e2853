# Run by bifold_embed_kernels at build time: writes FILES into the header OUTPUT, under NAMESPACE.
cmake_minimum_required(VERSION 3.25)

# Every byte is escaped, so nothing in a file or its name can end the literal or change on the way.
function(as_literal hex result)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REPEAT "." 64 line)
  string(REGEX REPLACE "(${line})" "\\1\"\n     \"" lines "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" escaped "${lines}")
  set(${result} "{\"${escaped}\", ${size}}" PARENT_SCOPE)
endfunction()

# With the names that GNU C++ defines as macros.
set(keywords
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
  char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
  constinit continue decltype default delete do double dynamic_cast else enum explicit export extern
  false float for friend goto if inline int linux long mutable namespace new noexcept not not_eq
  nullptr operator or or_eq private protected public register reinterpret_cast requires return short
  signed sizeof static static_assert static_cast struct switch template this thread_local throw true
  try typedef typeid typename typeof union unix unsigned using virtual void volatile wchar_t while
  xor xor_eq)

set(header "// Made by bifold_embed_kernels.\n#pragma once\n\n#include <bifold/source.hpp>\n\n")
string(APPEND header "namespace ${NAMESPACE} {\n\n")
set(identifiers "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file STEM LAST_ONLY stem)
  string(MAKE_C_IDENTIFIER "${stem}" identifier)
  if(identifier IN_LIST keywords)
    string(APPEND identifier _)
  endif()
  if(identifier IN_LIST identifiers)
    message(FATAL_ERROR "bifold_embed_kernels: two files would both be named ${identifier}; "
                        "rename ${file}")
  endif()
  list(APPEND identifiers "${identifier}")

  string(HEX "${name}" name_hex)
  file(READ "${file}" text_hex HEX)
  as_literal("${name_hex}" name_literal)
  as_literal("${text_hex}" text_literal)
  string(APPEND header "inline constexpr ::bifold::Source ${identifier}{\n"
                       "    ${name_literal},\n    ${text_literal}};\n\n")
endforeach()
file(WRITE "${OUTPUT}" "${header}}  // namespace ${NAMESPACE}\n")
