# Finds the real toolkit, and moves its version by MAJOR_STEP and MINOR_STEP.
include("${CMAKE_ROOT}/Modules/FindCUDAToolkit.cmake")
foreach(part MAJOR MINOR)
  math(EXPR CUDAToolkit_VERSION_${part} "${CUDAToolkit_VERSION_${part}} + ${${part}_STEP}")
endforeach()
