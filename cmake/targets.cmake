# What Bifold's own targets share. None of it reaches a user's targets.

# For CMAKE_UNITY_BUILD: only files of one folder, or of the algorithms, are sure to use different names.
function(bifold_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(REGEX REPLACE "^algorithms/.*" algorithms folder "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    list(APPEND taken_${folder} "${source}")
    list(LENGTH taken_${folder} count)
    math(EXPR batch "${count} / 24")
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${folder}_${batch})
  endforeach()
endfunction()

function(bifold_own_target target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  bifold_keep_arithmetic_strict(${target})
  if(CMAKE_UNITY_BUILD)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL bifold_unite_by_folder ${target})")
  endif()
  if(BIFOLD_STRICT)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Werror)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
      # GCC 12 sees an overlap in every "text" + std::string.
      target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
  endif()
endfunction()

# bifold_library(<target> <name after bifold::>)
function(bifold_library target name)
  add_library(${target})
  add_library(bifold::${name} ALIAS ${target})
  bifold_own_target(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    OUTPUT_NAME ${target}-${bifold_backend}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # One such symbol, even of the standard library's, would keep a plug-in from ever unloading.
    target_compile_options(${target} PRIVATE -fno-gnu-unique)
  endif()
endfunction()

# bifold_component(<name> <source>...): the optional library bifold::<name>, from the calling list's
# folder. Its target and its install component are bifold-<name>.
function(bifold_component name)
  set(target bifold-${name})
  set(headers "${CMAKE_CURRENT_LIST_DIR}/include")
  bifold_library(${target} ${name})
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}")
    target_sources(${target} PRIVATE "${source}")
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${headers}>")
  target_link_libraries(${target} PUBLIC bifold)
  set_property(GLOBAL APPEND PROPERTY BIFOLD_PARTS bifold::${name})
  if(BIFOLD_INSTALL)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} EXPORT ${target} COMPONENT ${target})
    install(EXPORT ${target} NAMESPACE bifold:: FILE ${bifold_backend}-${name}.cmake
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/bifold" COMPONENT ${target})
    install(DIRECTORY "${headers}/" TYPE INCLUDE COMPONENT ${target})
  endif()
endfunction()

# Adds files of the calling list's own folder to the library.
function(bifold_library_files)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "KERNEL_HEADER;KERNEL_NAMESPACE" "SOURCES;KERNELS;INCLUDES")
  foreach(list SOURCES KERNELS INCLUDES)
    list(TRANSFORM arg_${list} PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
  endforeach()
  target_sources(bifold PRIVATE ${arg_SOURCES})
  foreach(folder IN LISTS arg_INCLUDES)
    target_include_directories(bifold PUBLIC "$<BUILD_INTERFACE:${folder}>")
    set_property(TARGET bifold APPEND PROPERTY BIFOLD_PUBLIC_FOLDERS "${folder}/")
  endforeach()
  if(arg_KERNELS)
    bifold_embed_kernels(bifold HEADER ${arg_KERNEL_HEADER} NAMESPACE ${arg_KERNEL_NAMESPACE}
                         FILES ${arg_KERNELS})
  endif()
endfunction()

# bifold_leave_out(<part> <what it needs> [<apt packages>])
function(bifold_leave_out part need)
  if(ARGN)
    string(APPEND need " (apt install ${ARGN})")
  endif()
  set_property(GLOBAL APPEND PROPERTY BIFOLD_LEFT_OUT "${part}: needs ${need}")
endfunction()

# bifold_optional(<result> <part> <package> <apt package> [<package> <apt package>]...)
# Finds the packages. If any is missing, the summary says that the part was left out, and why.
macro(bifold_optional result part)
  set(${result} TRUE)
  set(bifold_wanted ${ARGN})
  while(bifold_wanted)
    list(POP_FRONT bifold_wanted bifold_package bifold_apt)
    find_package(${bifold_package} CONFIG QUIET)
    if(NOT ${bifold_package}_FOUND)
      set(${result} FALSE)
      bifold_leave_out("${part}" ${bifold_package} ${bifold_apt})
    endif()
  endwhile()
endmacro()

# Installs a program as <name>-<backend>, so that both backends fit in one prefix, and links <name>
# to it. Its install component is named after the target.
function(bifold_program target name)
  bifold_own_target(${target})
  target_link_libraries(${target} PRIVATE bifold::bifold)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}-${bifold_backend}
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(link "${PROJECT_BINARY_DIR}/bin/${name}")
  add_custom_command(TARGET ${target} POST_BUILD BYPRODUCTS "${link}"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE_NAME:${target}>" "${link}" VERBATIM)
  set_property(GLOBAL APPEND PROPERTY BIFOLD_PARTS ${name})
  if(BIFOLD_INSTALL)
    file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_target_properties(${target} PROPERTIES
      INSTALL_RPATH "$ORIGIN/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} COMPONENT ${target})
    install(FILES "${link}" TYPE BIN COMPONENT ${target})
  endif()
endfunction()

function(bifold_print_summary)
  get_property(parts GLOBAL PROPERTY BIFOLD_PARTS)
  get_property(left_out GLOBAL PROPERTY BIFOLD_LEFT_OUT)
  list(PREPEND parts "the library")
  list(JOIN parts ", " parts)
  message(STATUS "Bifold ${PROJECT_VERSION} for ${bifold_backend}: ${parts}")
  foreach(line IN LISTS left_out)
    message(STATUS "  left out: ${line}")
  endforeach()
endfunction()
