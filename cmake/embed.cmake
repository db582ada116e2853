# bifold_embed_kernels(<target> [HEADER <name>] [NAMESPACE <name>] FILES <file>...)
#
# Gives the target a header (by default kernels.hpp) with one bifold::Source for each file, in a
# namespace (by default kernels). Each is named after its file: spmv.kernel becomes kernels::spmv.
# Call it in the directory that creates the target.
function(bifold_embed_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;NAMESPACE" "FILES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_FILES)
    message(FATAL_ERROR
      "usage: bifold_embed_kernels(<target> [HEADER <name>] [NAMESPACE <name>] FILES <file>...)")
  endif()
  if(NOT arg_HEADER)
    set(arg_HEADER kernels.hpp)
  endif()
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE kernels)
  endif()

  set(files "")
  foreach(file IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files "${file}")
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed-script.cmake")
  add_custom_command(
    OUTPUT "${folder}/${arg_HEADER}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${folder}/${arg_HEADER}" "-DNAMESPACE=${arg_NAMESPACE}"
            "-DFILES=${files}" -P "${script}"
    DEPENDS ${files} "${script}"
    COMMENT "Embedding kernels in ${arg_HEADER}"
    VERBATIM)
  target_sources(${target} PRIVATE "${folder}/${arg_HEADER}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
