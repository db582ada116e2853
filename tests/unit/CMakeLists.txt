if(doctest_FOUND)
  # The units are compiled in, for a shared library does not export them.
  bifold_test_program(unit-tests main.cpp lexer.cpp translate.cpp
    "${PROJECT_SOURCE_DIR}/hal/lexer.cpp" "${PROJECT_SOURCE_DIR}/hal/translate.cpp")
  target_include_directories(unit-tests PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(unit-tests PRIVATE bifold::bifold doctest::doctest)
endif()
bifold_add_test(unit NEEDS unit-tests COMMAND "${programs}/unit-tests")
