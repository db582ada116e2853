# Run at build time: writes the source OUTPUT, which defines the two tables of
# hal/support/kernel_files.hpp. FILES are paths from ROOT, and INCLUDES are name=path pairs.
cmake_minimum_required(VERSION 3.25)

list(SORT FILES)
set(files "")
foreach(file IN LISTS FILES)
  file(READ "${ROOT}/${file}" text)
  string(APPEND files "    Source{\"${file}\", R\"kernel(${text})kernel\"sv},\n")
endforeach()

set(includes "")
foreach(pair IN LISTS INCLUDES)
  string(REGEX MATCH "(.*)=(.*)" pair "${pair}")
  list(FIND FILES "${CMAKE_MATCH_2}" index)
  if(index EQUAL -1)
    message(FATAL_ERROR "<${CMAKE_MATCH_1}> stands for ${CMAKE_MATCH_2}, which is not in the library")
  endif()
  string(APPEND includes "    Source{\"${CMAKE_MATCH_1}\", files[${index}].text},\n")
endforeach()

# Clang cannot deduce the size of an array of more than 256 elements.
list(LENGTH FILES file_count)
list(LENGTH INCLUDES include_count)
file(WRITE "${OUTPUT}" "// Made by cmake/kernel-files.cmake.
#include \"hal/support/kernel_files.hpp\"

#include <array>
#include <string_view>

namespace bifold::detail {
namespace {

// These literals carry their lengths. Counting them would pass Clang's limit on a constant's steps.
using namespace std::string_view_literals;

constexpr std::array<Source, ${file_count}> files{\n${files}};

constexpr std::array<Source, ${include_count}> includes{\n${includes}};

}  // namespace

std::span<const Source> kernel_files() noexcept { return files; }
std::span<const Source> dialect_includes() noexcept { return includes; }

}  // namespace bifold::detail
")
