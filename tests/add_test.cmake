set(programs "${PROJECT_BINARY_DIR}/bin")
set(installed_prefix "${PROJECT_BINARY_DIR}/tests/work/package.install/moved prefix")
# Conformance cases that repeat others with another type. Each would compile its own kernels.
set(further_types "*<i32>,*<u64>,*<f64>,*<c64>,*<u16>,*<u8>,*<12>>,*<16>>,*digits vary<i64>,*Half>,*f16x4>")

# bifold_test_program(<name> <source>...)
function(bifold_test_program name)
  add_executable(${name} ${ARGN})
  bifold_own_target(${name})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}")
endfunction()

# bifold_add_test(<name> [BASIC | THOROUGH] [NEEDS <target or variable>...] [PROVIDES <fixture>] [AFTER <fixture>...]
#                 [COST <seconds>] [ENVIRONMENT <name>=<value>...] COMMAND <argument>...)
#
# A test is skipped if it exits 77, or if one of its needs is missing. The costliest start first.
# Each has a folder of its own to work in, and the label of its folder under tests/. A basic one also
# has the label "basic", and the targets that it needs are built for `./dev test`. A thorough one needs
# BIFOLD_THOROUGH=ON when it is run.
function(bifold_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BASIC;THOROUGH" "PROVIDES;COST" "NEEDS;AFTER;ENVIRONMENT;COMMAND")
  if(arg_THOROUGH)
    list(PREPEND arg_COMMAND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/if_thorough.sh")
  endif()
  foreach(need IN LISTS arg_NEEDS)
    if(NOT TARGET ${need} AND NOT ${need})
      set(arg_COMMAND sh -c "echo 'skipped: there is no ${need}' && exit 77")
    elseif(arg_BASIC AND TARGET ${need})
      add_dependencies(basic-tests ${need})
    endif()
  endforeach()
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}"
             OUTPUT_VARIABLE labels)
  string(REGEX REPLACE "/.*" "" labels "${labels}")
  if(arg_BASIC)
    list(APPEND labels basic)
  endif()

  set(folder "${PROJECT_BINARY_DIR}/tests/work/${name}")
  file(MAKE_DIRECTORY "${folder}")
  add_test(NAME ${name} COMMAND ${arg_COMMAND} WORKING_DIRECTORY "${folder}" COMMAND_EXPAND_LISTS)
  set(environment
    "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/pocl-cache"
    BIFOLD_CACHE=off       # its own tests turn it on
    POCL_SIGFPE_HANDLER=0  # it would hide the host's divisions by zero
    ${arg_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES
    LABELS "${labels}"
    SKIP_RETURN_CODE 77
    TIMEOUT 3000
    ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "doctest. assertions: +0 "  # a filter that matches nothing
    FIXTURES_SETUP "${arg_PROVIDES}"
    FIXTURES_REQUIRED "${arg_AFTER}")
  if(arg_COST)
    set_tests_properties(${name} PROPERTIES COST ${arg_COST})
  endif()
endfunction()

# The environment of a script that runs CMake, so that what it builds is built as this tree is.
cmake_path(CONVERT "${CMAKE_PREFIX_PATH};$ENV{CMAKE_PREFIX_PATH}" TO_NATIVE_PATH_LIST prefixes)
set(build_environment
  "CMAKE=${CMAKE_COMMAND}"
  "CMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  "CMAKE_PREFIX_PATH=${prefixes}"
  "CXX=${CMAKE_CXX_COMPILER}"
  "SOURCE=${PROJECT_SOURCE_DIR}"
  "BACKEND=${bifold_backend}")
if(bifold_backend STREQUAL "cuda")
  list(JOIN BIFOLD_CUDA_ARCHITECTURES " " architectures)
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH nvcc_folder)
  list(APPEND build_environment
    "CUDAToolkit_ROOT=${nvcc_folder}/.." "ARCHITECTURES=${architectures}")
endif()
