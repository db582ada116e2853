# What Bifold's own targets share. None of it reaches a user's targets.

# Compiles each folder's files as one unit, so their private names must differ. Most of a file's time
# goes on its headers. An algorithm's folder counts as one with those within it.
function(bifold_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}")
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(REGEX REPLACE "^(algorithms/[^/]+|hal/scan)/.*" "\\1" folder "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

function(bifold_own_target target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  bifold_keep_arithmetic_strict(${target})
  if(BIFOLD_UNITY)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL bifold_unite_by_folder ${target})")
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # With less, GCC spends a seventh of its time collecting garbage.
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=800000)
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

# These three take paths from the calling list's own folder.

# bifold_public_headers(<folder>): the library's users include from it, and it is installed.
function(bifold_public_headers folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}")
  target_include_directories(bifold PUBLIC "$<BUILD_INTERFACE:${folder}>")
  set_property(TARGET bifold APPEND PROPERTY BIFOLD_PUBLIC_FOLDERS "${folder}/")
endfunction()

# bifold_library_folders(<folder>... [EXCEPT <path>...] [SOURCES_TO <variable>]): the library gets
# every kernel within them, and every source unless those go to the variable.
function(bifold_library_folders)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" SOURCES_TO EXCEPT)
  set(sources)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_LIST_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE here)
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    # A glob would read these characters in the project's own path as a pattern.
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${CMAKE_CURRENT_LIST_DIR}/${folder}")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${pattern}/*.cpp" "${pattern}/*.kernel")
    foreach(excepted IN LISTS arg_EXCEPT)
      list(FILTER files EXCLUDE REGEX "^${here}/${excepted}")
    endforeach()
    foreach(file IN LISTS files)
      if(file MATCHES "\\.kernel$")
        set_property(TARGET bifold APPEND PROPERTY BIFOLD_KERNEL_FILES "${file}")
      else()
        list(APPEND sources "${PROJECT_SOURCE_DIR}/${file}")
      endif()
    endforeach()
  endforeach()
  if(arg_SOURCES_TO)
    set(${arg_SOURCES_TO} "${sources}" PARENT_SCOPE)
  else()
    target_sources(bifold PRIVATE ${sources})
  endif()
endfunction()

# bifold_dialect_includes(<prefix> <file>...): users' kernels can say #include <prefix/name.kernel>.
function(bifold_dialect_includes prefix)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_LIST_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE here)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    set_property(TARGET bifold APPEND PROPERTY BIFOLD_DIALECT_INCLUDES "${prefix}/${name}=${here}/${file}")
  endforeach()
endfunction()

# Call it once all folders are in the library.
function(bifold_embed_kernel_files)
  get_target_property(files bifold BIFOLD_KERNEL_FILES)
  # `bifold check` prepares a text for both backends.
  foreach(backend cuda opencl)
    list(APPEND files backends/${backend}/dialect.kernel backends/${backend}/glue.kernel)
  endforeach()
  list(REMOVE_DUPLICATES files)
  get_target_property(includes bifold BIFOLD_DIALECT_INCLUDES)
  list(TRANSFORM files PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE paths)
  set(script "${PROJECT_SOURCE_DIR}/cmake/kernel-files.cmake")
  set(output "${PROJECT_BINARY_DIR}/kernel_files.cpp")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${files}"
            "-DINCLUDES=${includes}" -P "${script}"
    DEPENDS ${paths} "${script}"
    COMMENT "Embedding the library's kernels"
    VERBATIM)
  target_sources(bifold PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Each of the library's folders would spend about two seconds on these.
function(bifold_precompile_common_headers)
  if(BIFOLD_PRECOMPILE AND BIFOLD_UNITY)
    target_precompile_headers(bifold PRIVATE
      <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <filesystem> <functional> <map>
      <memory> <mutex> <optional> <ranges> <span> <string> <variant> <vector>
      <bifold/buffer.hpp> <bifold/expression.hpp> <bifold/transfer.hpp> <hal/launch/internal_program.hpp>
      <hal/launch/run.hpp> <hal/runtime/spans.hpp> <hal/runtime/watch/call.hpp>)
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
    install(TARGETS ${target} EXPORT ${target} COMPONENT ${target})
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
