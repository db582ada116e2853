if(doctest_FOUND)
  set(units expression_text.cpp file_scope.cpp include_guards.cpp interval_set.cpp lexer.cpp
            math_prelude.cpp name_isolation.cpp program_binary.cpp signature.cpp spelling.cpp translate.cpp)
  bifold_test_program(unit-tests main.cpp no_device.cpp ${units})
  # A shared library does not export the units.
  if(BUILD_SHARED_LIBS)
    foreach(unit IN LISTS units ITEMS builtin_names.cpp record.cpp user_names.cpp kernel_files.cpp)
      file(GLOB_RECURSE source "${PROJECT_SOURCE_DIR}/hal/${unit}")
      target_sources(unit-tests PRIVATE "${source}")
    endforeach()
    target_sources(unit-tests PRIVATE "${PROJECT_BINARY_DIR}/kernel_files.cpp")
    set_source_files_properties("${PROJECT_BINARY_DIR}/kernel_files.cpp" PROPERTIES
      GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  target_include_directories(unit-tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit-tests PRIVATE bifold::bifold doctest::doctest)
  if(TARGET bifold-reference)
    target_sources(unit-tests PRIVATE noise_reference.cpp)
    target_link_libraries(unit-tests PRIVATE bifold-reference)
  endif()
endif()
bifold_add_test(unit BASIC NEEDS unit-tests COMMAND "${programs}/unit-tests")

# These reach inside the library, which a shared one does not allow.
if(doctest_FOUND AND NOT BUILD_SHARED_LIBS)
  bifold_test_program(look-back-tests main.cpp graph_workspace.cpp look_back.cpp sample_sort.cpp)
  target_include_directories(look-back-tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(look-back-tests PRIVATE bifold::bifold doctest::doctest)
endif()
bifold_add_test(unit.look_back NEEDS look-back-tests COMMAND "${programs}/look-back-tests")
set_tests_properties(unit.look_back PROPERTIES
  FAIL_REGULAR_EXPRESSION "" SKIP_REGULAR_EXPRESSION "[1-9] skipped")

if(bifold_backend STREQUAL "cuda")
  if(doctest_FOUND AND NOT BUILD_SHARED_LIBS)
    file(GLOB cases CONFIGURE_DEPENDS nvrtc/*.cpp)
    if(NOT TARGET bifold-mpi)
      list(FILTER cases EXCLUDE REGEX "/distributed\\.cpp$")
    endif()
    bifold_test_program(nvrtc-tests main.cpp ${cases})
    target_include_directories(nvrtc-tests PRIVATE "${PROJECT_SOURCE_DIR}")
    target_link_libraries(nvrtc-tests PRIVATE
      $<TARGET_NAME_IF_EXISTS:bifold-mpi> bifold::bifold doctest::doctest)
  endif()
  bifold_add_test(unit.nvrtc NEEDS nvrtc-tests COST 100 COMMAND "${programs}/nvrtc-tests")
endif()

# clang-tidy shows that Clang takes the other sources, but it does not read this generated one.
find_program(CLANG NAMES clang++-19 NO_CACHE)
bifold_add_test(unit.kernel_files_clang NEEDS CLANG
  COMMAND "${CLANG}" -std=c++20 -fsyntax-only "-I${PROJECT_SOURCE_DIR}" "-I${PROJECT_SOURCE_DIR}/hal/include"
          "${PROJECT_BINARY_DIR}/kernel_files.cpp")

find_program(PYTHON python3)
bifold_add_test(unit.layers NEEDS PYTHON ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}" PYTHONDONTWRITEBYTECODE=1
  COMMAND "${PYTHON}" -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/test_layers.py")
