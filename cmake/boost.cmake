# Lets one of Bifold's own targets include Boost.Compute. Does nothing in a CUDA build.
function(bifold_use_boost target)
  if(NOT bifold_backend STREQUAL "opencl")
    return()
  endif()
  # Not linked, or the installed package would need Boost too.
  target_include_directories(${target} SYSTEM PRIVATE
    "$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>")
  if(Boost_VERSION MATCHES "^1\\.86\\.")
    target_compile_options(${target} PRIVATE
      "-include${PROJECT_SOURCE_DIR}/backends/opencl/include/bifold/detail/boost_sha1.hpp")
  endif()
endfunction()
