bifold_public_headers(include)
bifold_library_folders(. ../common EXCEPT interop/gl.cpp interop/python.cpp)
target_compile_definitions(bifold PRIVATE CL_TARGET_OPENCL_VERSION=120)
bifold_use_boost(bifold)
# Boost.Compute's algorithms are the library's costliest templates, and they only put kernels' text together.
set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/vendor/vendor.cpp" PROPERTIES
  COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${BIFOLD_QUICK_LIBRARY}>>>:-O1>
  SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(bifold PUBLIC OpenCL::OpenCL PRIVATE ${CMAKE_DL_LIBS})
