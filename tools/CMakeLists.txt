if(BIFOLD_QUICK_TOOLS)
  add_compile_options(-Og)
endif()

# tools_need(<library> <what it needs> <apt packages> <condition>...): unless the condition holds,
# notes why the library cannot be built.
function(tools_need library need apt)
  if(NOT (${ARGN}))
    set_property(GLOBAL APPEND PROPERTY BIFOLD_MISSING_${library} "${need} (apt install ${apt})")
  endif()
endfunction()

# tools_leave_out(<part> <library>...): tells the summary what those libraries are missing.
function(tools_leave_out part)
  set(needs "")
  foreach(library IN LISTS ARGN)
    get_property(missing GLOBAL PROPERTY BIFOLD_MISSING_${library})
    list(APPEND needs ${missing})
  endforeach()
  list(REMOVE_DUPLICATES needs)
  list(JOIN needs ", " needs)
  bifold_leave_out("${part}" "${needs}")
endfunction()

add_subdirectory(formats)
add_subdirectory(reference)
add_subdirectory(scenes)
add_subdirectory(render)
add_subdirectory(cases)
add_subdirectory(viewer)
add_subdirectory(cli)
add_subdirectory(bench)
