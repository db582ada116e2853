# NVRTC alone. CMake's own target brings libcuda with it, and then a program could not start on a
# machine with no driver.
if(NOT TARGET bifold::nvrtc)
  add_library(bifold::nvrtc SHARED IMPORTED GLOBAL)
  get_target_property(_bifold_nvrtc CUDA::nvrtc IMPORTED_LOCATION)
  set_target_properties(bifold::nvrtc PROPERTIES IMPORTED_LOCATION "${_bifold_nvrtc}")
endif()
