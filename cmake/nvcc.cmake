# nvcc is run directly. Enabling CMake's CUDA language would oblige every project that adds Bifold
# as a subdirectory to enable it too.

set(BIFOLD_CUDA_ARCHITECTURES "75;80;90" CACHE STRING
    "GPUs that CUB is compiled for; newer ones use the last as PTX. Bifold's own kernels need none.")

# bifold_add_cuda_source(<target> <file>)
function(bifold_add_cuda_source target source)
  set(flags -std=c++20 -O3 -Xcompiler=-fPIC,-fvisibility=hidden "-ccbin=${CMAKE_CXX_COMPILER}")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -Xcompiler=-fno-gnu-unique)
  endif()
  foreach(architecture IN LISTS BIFOLD_CUDA_ARCHITECTURES)
    list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
  endforeach()
  list(GET BIFOLD_CUDA_ARCHITECTURES -1 newest)
  list(APPEND flags -gencode=arch=compute_${newest},code=compute_${newest})
  if(BIFOLD_STRICT)
    list(APPEND flags -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror)
  endif()

  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source FILENAME name)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  add_custom_command(
    OUTPUT "${object}"
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} "${CUDAToolkit_NVCC_EXECUTABLE}" ${flags}
            "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
            -MD -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}"
    DEPFILE "${object}.d"
    COMMENT "Building CUDA object ${name}.o"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()
