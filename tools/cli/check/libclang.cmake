# Gives the target bifold-libclang, if libclang 19 or later is found. Clang's own CMake package would
# need all of LLVM's tools installed, and the C language enabled.

# Debian keeps each version in a folder of its own.
file(GLOB llvm_folders /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9])
list(TRANSFORM llvm_folders APPEND /include)
find_path(BIFOLD_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_folders})
cmake_path(GET BIFOLD_LIBCLANG_INCLUDE_DIR PARENT_PATH llvm)
find_library(BIFOLD_LIBCLANG_LIBRARY clang PATHS "${llvm}/lib" "${llvm}/lib64" NO_DEFAULT_PATH)

# The compiler's own headers lie in a folder that is named after its version.
file(GLOB resource_folders "${llvm}/lib*/clang/*/include/opencl-c-base.h")
list(FILTER resource_folders INCLUDE REGEX "/clang/(19|[2-9][0-9])/include/")
list(TRANSFORM resource_folders REPLACE "/include/[^/]*$" "")
list(POP_BACK resource_folders clang_resources)

set(has_libclang BIFOLD_LIBCLANG_INCLUDE_DIR AND BIFOLD_LIBCLANG_LIBRARY AND clang_resources)
tools_need(bifold-libclang "libclang 19 or later" libclang-19-dev ${has_libclang})
if(${has_libclang})
  add_library(bifold-libclang UNKNOWN IMPORTED)
  set_target_properties(bifold-libclang PROPERTIES IMPORTED_LOCATION "${BIFOLD_LIBCLANG_LIBRARY}")
  target_include_directories(bifold-libclang INTERFACE "${BIFOLD_LIBCLANG_INCLUDE_DIR}")
  target_compile_definitions(bifold-libclang INTERFACE BIFOLD_CLANG_RESOURCES="${clang_resources}")
endif()
