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

set(header "// Made by bifold_embed_kernels.\n#pragma once\n\n#include <bifold/source.hpp>\n\n")
string(APPEND header "namespace ${NAMESPACE} {\n\n")
set(identifiers "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file STEM LAST_ONLY stem)
  string(MAKE_C_IDENTIFIER "${stem}" identifier)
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
