cmake_minimum_required(VERSION 3.25)
project(fast_math LANGUAGES CXX)
include(flags.cmake)

if(BIFOLD_SOURCE)
  add_subdirectory("${BIFOLD_SOURCE}" bifold)
  target_sources(bifold PRIVATE probe.cpp)  # only for its compile command
else()
  find_package(bifold REQUIRED)
endif()

add_executable(parents-probe probe.cpp)
add_executable(results results.cpp)
# x87 arithmetic would not flush denormals.
target_compile_options(results PRIVATE $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mfpmath=sse>)
target_link_libraries(results PRIVATE bifold::bifold)
