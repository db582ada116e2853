# A shared Bifold is one library for all plug-ins, and stays loaded for as long as any of them.
if(NOT BUILD_SHARED_LIBS)
  foreach(name first second)
    add_library(${name}-plugin MODULE plugin.cpp)
    bifold_own_target(${name}-plugin)
    target_link_libraries(${name}-plugin PRIVATE bifold::bifold)
    target_compile_options(${name}-plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    set_target_properties(${name}-plugin PROPERTIES
      CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${programs}")
  endforeach()

  bifold_test_program(plugin-tests main.cpp)
  target_compile_features(plugin-tests PRIVATE cxx_std_20)
  target_include_directories(plugin-tests PRIVATE .)
  target_link_libraries(plugin-tests PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(plugin-tests PROPERTIES ENABLE_EXPORTS ON)  # for its symbols to collide
  if(bifold_backend STREQUAL "cuda")
    bifold_add_cuda_source(plugin-tests own_cuda.cu)
    target_link_libraries(plugin-tests PRIVATE CUDA::cudart_static)
  else()
    target_sources(plugin-tests PRIVATE own_opencl.cpp)
    target_link_libraries(plugin-tests PRIVATE OpenCL::OpenCL)
    bifold_use_boost(plugin-tests)
  endif()
endif()

bifold_add_test(plugins NEEDS plugin-tests ENVIRONMENT BIFOLD_PRIMITIVES=vendor COMMAND
  "${programs}/plugin-tests" "${programs}/libfirst-plugin.so" "${programs}/libsecond-plugin.so")
