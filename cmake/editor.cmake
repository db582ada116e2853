# The folder share/bifold/kernels, from which clangd learns the dialect. It is installed, and the build
# tree has the same, made of links. Include this once the dialect's includes are known.

block(SCOPE_FOR VARIABLES)
  # Each entry is name=path.
  get_target_property(entries bifold BIFOLD_DIALECT_INCLUDES)
  foreach(name compile_flags.txt prelude.kernel)
    list(APPEND entries ${name}=cmake/editor/${name})
  endforeach()
  set(prelude "${PROJECT_SOURCE_DIR}/cmake/editor/prelude.kernel")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${prelude}")
  file(STRINGS "${prelude}" parts REGEX "^#include \"")
  list(TRANSFORM parts REPLACE "^#include \"(.*)\"$" "\\1=\\1")

  file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/bifold/kernels")
  foreach(entry IN LISTS entries parts)
    string(REGEX MATCH "^(.*/)?([^/]*)=(.*)$" entry "${entry}")
    set(folder "bifold/kernels/${CMAKE_MATCH_1}")
    set(name "${CMAKE_MATCH_2}")
    set(path "${PROJECT_SOURCE_DIR}/${CMAKE_MATCH_3}")
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/${folder}")
    file(CREATE_LINK "${path}" "${PROJECT_BINARY_DIR}/share/${folder}${name}" SYMBOLIC COPY_ON_ERROR)
    if(BIFOLD_INSTALL)
      install(FILES "${path}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}" RENAME "${name}")
    endif()
  endforeach()
endblock()
