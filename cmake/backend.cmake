# Sets bifold_backend to "opencl" or "cuda", and finds what that backend needs.

if(NOT DEFINED BIFOLD_BACKEND)
  set(BIFOLD_BACKEND OPENCL CACHE STRING "OPENCL or CUDA, in any letter case")
  set_property(CACHE BIFOLD_BACKEND PROPERTY STRINGS OPENCL CUDA)
endif()
string(TOLOWER "${BIFOLD_BACKEND}" bifold_backend)

if(bifold_backend STREQUAL "opencl")
  find_package(OpenCL QUIET)
  if(NOT OpenCL_FOUND)
    message(FATAL_ERROR "Bifold's OpenCL backend needs the OpenCL headers and ICD loader. "
                        "On Debian or Ubuntu: apt install ocl-icd-opencl-dev")
  endif()
  find_package(Boost 1.74 CONFIG QUIET)
  if(NOT Boost_FOUND)
    message(FATAL_ERROR "Bifold's OpenCL backend needs the headers of Boost 1.74 or later. "
                        "On Debian or Ubuntu: apt install libboost-dev")
  endif()
elseif(bifold_backend STREQUAL "cuda")
  find_package(CUDAToolkit 12.0 QUIET)
  if(NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::nvrtc OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    message(FATAL_ERROR "Bifold's CUDA backend needs the CUDA toolkit, 12.0 or later, with nvcc and "
                        "NVRTC. Install it, name it with -DCUDAToolkit_ROOT=DIR, or configure with "
                        "-DBIFOLD_BACKEND=OPENCL.")
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/nvcc.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/nvrtc.cmake")
else()
  message(FATAL_ERROR "BIFOLD_BACKEND is \"${BIFOLD_BACKEND}\"; use OPENCL or CUDA.")
endif()
