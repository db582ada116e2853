cmake_minimum_required(VERSION 3.25)
project(bifold VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Buffers, kernels, scans and sorts with the same bits on CUDA and OpenCL")

option(BIFOLD_BUILD_TOOLS "Build bifold, bifold-bench and bifold-conformance" ${PROJECT_IS_TOP_LEVEL})
option(BIFOLD_BUILD_TESTS "Build the tests" OFF)
option(BIFOLD_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(BIFOLD_STRICT "Treat strict warnings as errors, for work on Bifold itself" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/backend.cmake)
include(cmake/embed.cmake)
include(cmake/targets.cmake)

add_library(bifold)
add_library(bifold::bifold ALIAS bifold)
bifold_own_target(bifold)
target_compile_features(bifold PUBLIC cxx_std_20)
target_include_directories(bifold PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(bifold PROPERTIES
  OUTPUT_NAME bifold-${bifold_backend}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
if(BUILD_SHARED_LIBS)
  target_compile_definitions(bifold PUBLIC BIFOLD_SHARED)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # One such symbol, even of the standard library's, would keep a plug-in from ever unloading.
  target_compile_options(bifold PRIVATE -fno-gnu-unique)
endif()
find_package(Threads REQUIRED)
target_link_libraries(bifold PRIVATE Threads::Threads)

# Included rather than added, so that generated files belong to the target's own directory.
include(hal/sources.cmake)
include(algorithms/sources.cmake)
include(bindings/c/sources.cmake)
include(backends/common/sources.cmake)
include(backends/${bifold_backend}/sources.cmake)

if(BIFOLD_INSTALL)
  include(cmake/install.cmake)
endif()
if(BIFOLD_BUILD_TOOLS)
  add_subdirectory(tools)
  add_subdirectory(conformance)
endif()
if(BIFOLD_BUILD_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  bifold_print_summary()
endif()
